FROM node:24-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# Packing runs the build, and lets package.json alone decide which files ship.
RUN npm pack --silent && tar -xzf ethos-outbox-*.tgz && cp package-lock.json package/
RUN cd package && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
COPY --from=build /source/package /opt/ethos
RUN ln -s /opt/ethos/dist/ethos.cjs /usr/local/bin/ethos && ethos precompile && install -d -o node -g node /state
ENV NODE_ENV=production ETHOS_STATE_DIR=/state
USER node
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["ethos"]
CMD ["gateway", "start", "--host", "0.0.0.0"]

# One Redis, one API host and two gateways. docs/deployment.md explains the variables.
name: ethos

x-host: &host
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  # The owner of the state directories, whose secrets nobody else may read.
  user: ${ETHOS_USER:-1000:1000}
  # A platform call may take 30 s, and its outcome must still be recorded.
  stop_grace_period: 45s
  environment:
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it to the output of openssl rand -hex 24}@redis:6379
  depends_on:
    redis:
      condition: service_healthy

x-state: &state
  type: bind
  target: /state
  read_only: true
  bind:
    create_host_path: false

services:
  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --aof-load-truncated
      - "no"
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 5m
    volumes:
      - redis-data:/data

  # Meta's webhook arrives here, so a WhatsApp entry in this directory has appSecret and verifyToken, but no token.
  api:
    <<: *host
    command: [serve, --host, 0.0.0.0]
    ports:
      - ${ETHOS_LISTEN:-127.0.0.1:3000}:3000
    volumes:
      - <<: *state
        source: ${ETHOS_API_STATE_DIR:?set it to a state directory without bot tokens}

  gateway:
    <<: *host
    command: [gateway, start]
    deploy:
      replicas: 2
    volumes:
      - <<: *state
        source: ${ETHOS_GATEWAY_STATE_DIR:?set it to the state directory that holds the bot tokens}

volumes:
  redis-data:

// Connections through a network proxy, on Node's own modules alone, since the client brings no dependency.
import { type Agent, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { type NetworkProxy, TUNNEL_MS, tunnelError } from '../../shared/proxy.ts';

function openTunnel(proxy: NetworkProxy, authority: string): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    const request = (proxy.origin.startsWith('https:') ? httpsRequest : httpRequest)(proxy.origin, {
      method: 'CONNECT',
      path: authority,
      headers: { ...proxy.headers, host: authority },
      // Otherwise Node would check an https:// proxy's certificate against the Host header.
      servername: serverNameOf(new URL(proxy.origin)),
      agent: false,
      timeout: TUNNEL_MS,
    });
    request.on('timeout', () => request.destroy());
    request.on('error', (error: NodeJS.ErrnoException) => reject(tunnelError(proxy, error.code)));
    request.on('connect', ({ statusCode }, socket) => {
      if (statusCode === 200) return resolve(socket.setTimeout(0));
      socket.destroy();
      reject(tunnelError(proxy, statusCode));
    });
    request.end();
  });
}

const hostOf = (url: URL) => urlToHttpOptions(url).hostname ?? '';

/** TLS does not allow an IP address as the server's name. */
const serverNameOf = (url: URL) => (isIP(hostOf(url)) ? '' : hostOf(url));

/** Makes each of the agent's connections a tunnel to `base`. */
export function tunnelAgent(agent: Agent, proxy: NetworkProxy, base: URL): void {
  const secure = base.protocol === 'https:';
  const authority = `${base.hostname}:${base.port || (secure ? 443 : 80)}`;
  Object.assign(agent, {
    createConnection(_options: unknown, done: (error: Error | null, socket?: Duplex) => void) {
      openTunnel(proxy, authority).then(
        (socket) =>
          done(null, secure ? connect({ socket, host: hostOf(base), servername: serverNameOf(base) }) : socket),
        done,
      );
    },
  });
}

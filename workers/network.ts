// How workers reach the network: through the proxy that the environment names, if any. undici is loaded only then.
// Every request goes by a CONNECT tunnel, even to an http:// address. So the proxy cannot repeat a post, and its own
// refusal comes before any of the request is written and cannot be mistaken for the platform's answer.
import { createRequire } from 'node:module';
import type { Dispatcher, Pool } from 'undici';
import { type NetworkProxy, ProxyError, proxyFor, proxyVariables, TUNNEL_MS, tunnelError } from '../shared/proxy.ts';

type Undici = typeof import('undici');

/** One pool of kept-alive tunnels for each proxy. Like `fetch`'s own pool, it lasts as long as the process. */
const pools = new Map<string, Dispatcher>();

/** The client that sends CONNECT. It turns each way in which that can fail into a ProxyError. */
function tunnelClient(undici: Undici, proxy: NetworkProxy, options: Pool.Options): Dispatcher {
  const client = new undici.Pool(proxy.origin, { ...options, headersTimeout: TUNNEL_MS });
  const connect = client.connect.bind(client);
  return Object.assign(client, {
    async connect(request: Dispatcher.ConnectOptions) {
      const answer = await connect(request).catch((error: NodeJS.ErrnoException) => {
        throw tunnelError(proxy, error.code);
      });
      if (answer.statusCode === 200) return answer;
      answer.socket.on('error', () => {}).destroy();
      throw tunnelError(proxy, answer.statusCode);
    },
  });
}

function poolFor(undici: Undici, proxy: NetworkProxy): Dispatcher {
  const key = JSON.stringify(proxy);
  const pool =
    pools.get(key) ??
    new undici.ProxyAgent({
      uri: proxy.origin,
      headers: proxy.headers,
      proxyTunnel: true,
      clientFactory: (_, options) => tunnelClient(undici, proxy, options),
    });
  pools.set(key, pool);
  return pool;
}

/** For a library built on undici. It chooses the route of each request. Undefined when no proxy is set. */
export function proxyDispatcher(): Dispatcher | undefined {
  if (proxyVariables(process.env).length === 0) return undefined;
  const undici: Undici = createRequire(import.meta.url)('undici');
  const router = new undici.Dispatcher();
  router.dispatch = (request, handler) => {
    const proxy = proxyFor(String(request.origin), process.env);
    return (proxy ? poolFor(undici, proxy) : undici.getGlobalDispatcher()).dispatch(request, handler);
  };
  return router;
}

/** `fetch`, honouring the proxy. It follows no redirect, since that would repeat the request to another address. */
export const networkFetch: typeof fetch = (url, init) =>
  fetch(url, { ...init, redirect: 'manual', dispatcher: proxyDispatcher() as RequestInit['dispatcher'] });

/** The ProxyError's message, if the request failed because no tunnel opened. Libraries wrap it in errors of their own. */
export function proxyProblem(error: unknown): string | undefined {
  if (error instanceof ProxyError) return error.message;
  return error instanceof Error ? proxyProblem(error.cause) : undefined;
}

import { createServer } from 'node:http';
import { createProxy } from 'proxy';
import { onTestFinished, vi } from 'vitest';
import { listenOnLoopback } from '../../infra/stand-ins/loopback.ts';

export const PROXY_PASSWORD = 'pr0xy/p@ss';

/** A real proxy that demands a password, and opens tunnels to loopback only. This process is set to use it. */
export async function startProxy(variable = 'HTTP_PROXY') {
  const tunnels = [];
  const server = createProxy(createServer());
  const expected = `Basic ${btoa(`ops:${PROXY_PASSWORD}`)}`;
  server.authenticate = ({ method, url, headers }) => {
    const allowed = method === 'CONNECT' && url.startsWith('127.0.0.1:') && headers['proxy-authorization'] === expected;
    if (allowed) tunnels.push(url);
    return allowed;
  };
  let relayed = '';
  server.on('connect', (_, socket) =>
    socket.on('data', (bytes) => {
      relayed += bytes;
    }),
  );
  const { port, ...listening } = await listenOnLoopback(server);
  const origin = `http://127.0.0.1:${port}`;
  const urlWith = (password) => origin.replace('//', `//ops:${encodeURIComponent(password)}@`);
  const env = { [variable]: urlWith(PROXY_PASSWORD), NO_PROXY: '<-loopback>' };
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'])
    vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await listening.close();
  });
  return {
    ...listening,
    origin,
    env,
    /** What clients have written into their tunnels. */
    relayed: () => relayed,
    tunnelsTo: (url) => tunnels.filter((authority) => authority === new URL(url).host).length,
    useWrongPassword: () => vi.stubEnv(variable, urlWith(`${PROXY_PASSWORD}-old`)),
  };
}

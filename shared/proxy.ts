// Which network proxy an outgoing request goes through. Every client asks here, so that they all agree with each
// other and with `ethos doctor`. The variables mean what they mean to curl, except that loopback is never proxied by
// default: a local outbox or model must keep working on a machine whose proxy is set for everything.
import { withCertificateFix } from './certificate.ts';

type Env = Record<string, string | undefined>;

/** In NO_PROXY, turns off the exception for loopback. Chromium's bypass list spells it the same way. */
const PROXY_LOOPBACK = '<-loopback>';

/** How long a proxy may take to open a tunnel. Well under a platform call's deadline, so that the cause is known. */
export const TUNNEL_MS = 10_000;

export interface NetworkProxy {
  /** The variable that named it. */
  variable: string;
  /** Holds no user or password, so it may be shown. */
  origin: string;
  /** For the CONNECT request. */
  headers: Record<string, string>;
}

/** No tunnel opened, so none of the request was written. The message is safe to show. */
export class ProxyError extends Error {}

/** `answer` is the proxy's status for CONNECT, or the code of the error that came instead. */
export function tunnelError({ variable, origin }: NetworkProxy, answer: number | string = 'no answer'): ProxyError {
  const proxy = `the proxy ${origin} (${variable})`;
  if (typeof answer === 'string')
    return new ProxyError(`could not connect through ${proxy}: ${withCertificateFix(answer)}`);
  const fix =
    answer === 407 ? `Check the user and password in ${variable}` : 'Allow the host there, or list it in NO_PROXY';
  return new ProxyError(`${proxy} refused the tunnel with HTTP ${answer}. ${fix}`);
}

/** The spelling that is set. Lower case wins, as it does for curl. */
function variableIn(env: Env, name: string): string | undefined {
  return [name.toLowerCase(), name].find((spelling) => env[spelling]?.trim());
}

export function proxyVariables(env: Env): string[] {
  return ['HTTPS_PROXY', 'HTTP_PROXY'].flatMap((name) => variableIn(env, name) ?? []);
}

/** Throws a ProxyError, which does not quote the value, if it is no proxy's address. */
export function readProxy(variable: string, env: Env): NetworkProxy {
  const value = env[variable]?.trim() ?? '';
  try {
    const { origin, username, password, pathname, search, hash } = new URL(
      value.includes('://') ? value : `http://${value}`,
    );
    // A path means an unescaped character in the password, part of which has then been read as the host.
    if (/^https?:/.test(origin) && pathname + search + hash === '/') {
      const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
      return { variable, origin, headers: username ? { 'proxy-authorization': `Basic ${login}` } : {} };
    }
  } catch {
    // The parser's own error quotes the password.
  }
  throw new ProxyError(
    `${variable} must be an http:// or https:// address, such as http://proxy:3128, with any password percent-encoded`,
  );
}

/** The address as 32 binary digits, if it is an IPv4 address. */
function bitsOf(host: string): string | undefined {
  if (!/^\d+(?:\.\d+){3}$/.test(host)) return undefined;
  return host.replace(/(\d+)\.?/g, (_, byte) => Number(byte).toString(2).padStart(8, '0'));
}

/** `hostname` is as a URL gives it, so an IPv6 address is in brackets. */
export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|\[::1\]|127(?:\.\d+){3})$/i.test(hostname);
}

/** Whether one entry of NO_PROXY covers the destination. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === '*' || `[${entry}]` === hostname) return true;
  const [, network = '', prefixLength] = /^([\d.]+)\/(\d+)$/.exec(entry) ?? [];
  const prefix = bitsOf(network)?.slice(0, Number(prefixLength));
  if (prefix !== undefined) return bitsOf(hostname)?.startsWith(prefix) ?? false;
  const [, name, onlyPort] = /^(?:\*?\.)?(.+?)(?::(\d+))?$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  return hostname === name || hostname.endsWith(`.${name}`);
}

/** Undefined means a direct connection. A WebSocket's destination is the http(s) URL of its handshake. */
export function proxyFor(destination: string | URL, env: Env): NetworkProxy | undefined {
  if (proxyVariables(env).length === 0) return undefined;
  const url = new URL(destination);
  const variable = variableIn(env, url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const exceptions: string[] = (env.no_proxy || env.NO_PROXY)?.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (isLoopback(url.hostname) && !exceptions.includes(PROXY_LOOPBACK)) return undefined;
  return variable && !exceptions.some((entry) => covers(entry, url)) ? readProxy(variable, env) : undefined;
}

import { notQueued } from './failures.ts';

export const DEFAULT_PORT = 3000;

export interface Connection {
  /** Where the outbox listens, such as `http://127.0.0.1:3000`. */
  url: string;
  key: string;
  /** How long one reply may take, on top of any `wait`. Default 20 s: a direct send is answered within 10. */
  timeoutMs?: number | undefined;
  /** How long to keep asking after a reply was lost. Default 5 s. */
  retryMs?: number | undefined;
}

export function connectionOf(given: Partial<Connection>, env: Record<string, string | undefined>): Connection {
  return {
    ...given,
    url: given.url || env.ETHOS_URL || `http://127.0.0.1:${DEFAULT_PORT}`,
    key: given.key ?? env.ETHOS_KEY ?? '',
  };
}

/** The address is never quoted back: a key pasted into the wrong variable would end up in a log. */
export function baseUrl(url: string): URL {
  const base = URL.canParse(url) ? new URL(url) : undefined;
  if (!base || !/^https?:$/.test(base.protocol)) throw badUrl('must start with http:// or https://');
  if (base.username || base.password) throw badUrl('must not hold a user name or a password');
  if (base.search || base.hash) throw badUrl('must not hold a query or a fragment');
  // People paste the address of the API or of the MCP endpoint.
  base.pathname = base.pathname.replace(/(\/api\/v1|\/mcp)?\/*$/, '/');
  return base;
}

const badUrl = (fault: string) =>
  notQueued(`The outbox's URL (ETHOS_URL) ${fault}. Give it like http://127.0.0.1:3000`);

/** A key read from a file comes with a line break. */
export function bareKey(key: string): string {
  const bare = key.trim();
  if (/^[\w.-]+$/.test(bare)) return bare;
  const fault = bare === '' ? 'is not set' : 'holds spaces, quotes or other characters that no key has';
  throw notQueued(
    `The outbox's key (ETHOS_KEY) ${fault}. Give it as \`ethos key create\` printed it`,
    'UNAUTHENTICATED',
  );
}

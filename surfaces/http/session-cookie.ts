import type { FastifyReply, FastifyRequest } from 'fastify';
import { endSession, LIFETIME_MS } from '../../queues/access/sessions.ts';
import type { Store } from '../../queues/store.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { SECOND } from '../../shared/limits.ts';
import { OIDC_PATH } from '../web/server-paths.ts';

const COOKIES = {
  session: { path: '/', lifetimeMs: LIFETIME_MS.session, sameSite: 'Strict' },
  // It has to come along when the identity provider's site sends the browser back.
  oidc: { path: OIDC_PATH, lifetimeMs: LIFETIME_MS.login, sameSite: 'Lax' },
};

type Kind = keyof typeof COOKIES;

/** Browsers share cookies between ports, so each outbox has a name of its own, the same on all its hosts. */
function cookieName(store: Store, kind: Kind): string {
  return `ethos_${kind}_${sha256(store.root).slice(0, 8)}`;
}

/** Values are base64url, so they are neither quoted nor escaped. */
export function readCookie(store: Store, { headers }: FastifyRequest, kind: Kind): string | undefined {
  return new RegExp(`(?:^|; *)${cookieName(store, kind)}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1];
}

/** Without a value, removes the cookie. TLS ends at a proxy, so the scheme is taken from the browser's `origin`. */
export function setCookie(
  store: Store,
  reply: FastifyReply,
  kind: Kind,
  value = '',
  origin = reply.request.headers.origin,
): void {
  const { path, lifetimeMs, sameSite } = COOKIES[kind];
  const seconds = value ? lifetimeMs / SECOND : 0;
  const secure = origin?.startsWith('https:') ? '; Secure' : '';
  reply.header(
    'set-cookie',
    `${cookieName(store, kind)}=${value}; Path=${path}; Max-Age=${seconds}; HttpOnly; SameSite=${sameSite}${secure}`,
  );
}

/** Ends the session that this browser came with, if it has one. */
export async function endCurrentSession(store: Store, request: FastifyRequest): Promise<void> {
  const token = readCookie(store, request, 'session');
  if (token) await endSession(store, token);
}

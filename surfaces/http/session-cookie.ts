import type { FastifyReply, FastifyRequest } from 'fastify';
import { LIFETIME_MS } from '../../queues/access/sessions.ts';
import type { Store } from '../../queues/store.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { SECOND } from '../../shared/limits.ts';

/** Browsers share cookies between ports, so each outbox has a name of its own, the same on all its hosts. */
function cookieName(store: Store): string {
  return `ethos_session_${sha256(store.root).slice(0, 8)}`;
}

/** The token is base64url, so it is neither quoted nor escaped. */
export function sessionToken(store: Store, { headers }: FastifyRequest): string | undefined {
  return new RegExp(`(?:^|; *)${cookieName(store)}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1];
}

/** Without a token, removes the cookie. */
export function setSessionCookie(store: Store, reply: FastifyReply, token = ''): void {
  const seconds = token ? LIFETIME_MS.session / SECOND : 0;
  // TLS ends at a proxy, so only the browser knows the scheme.
  const secure = reply.request.headers.origin?.startsWith('https:') ? '; Secure' : '';
  reply.header(
    'set-cookie',
    `${cookieName(store)}=${token}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Strict${secure}`,
  );
}

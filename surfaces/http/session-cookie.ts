import { fastifyCookie } from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LIFETIME_MS } from '../../queues/sessions.ts';
import type { Store } from '../../queues/store.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { SECOND } from '../../shared/limits.ts';

/** Browsers share cookies between ports, so each outbox has a name of its own, the same on all its hosts. */
function cookieName(store: Store): string {
  return `ethos_session_${sha256(store.key('')).slice(0, 8)}`;
}

export function sessionToken(store: Store, { headers }: FastifyRequest): string | undefined {
  return headers.cookie && fastifyCookie.parse(headers.cookie)[cookieName(store)];
}

/** Without a token, removes the cookie. */
export function setSessionCookie(store: Store, reply: FastifyReply, token = ''): void {
  const cookie = fastifyCookie.serialize(cookieName(store), token, {
    path: '/',
    httpOnly: true,
    sameSite: 'strict',
    // TLS ends at a proxy, so only the browser knows the scheme.
    secure: reply.request.headers.origin?.startsWith('https:'),
    maxAge: token ? LIFETIME_MS.session / SECOND : 0,
  });
  reply.header('set-cookie', cookie);
}

import type { FastifyRequest } from 'fastify';
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import { principalOfSession } from '../../queues/access/sessions.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { Principal } from '../../shared/principal.ts';
import { requireOwnSite } from './own-site.ts';
import type { HttpContext } from './server.ts';
import { sessionToken } from './session-cookie.ts';

export function bearerKey({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

export function missingKey(): OutboxError {
  return new OutboxError(
    'UNAUTHENTICATED',
    'Send a key as "Authorization: Bearer <key>". An operator makes one with `ethos key create`.',
  );
}

/** Who is asking: the holder of a Bearer key or, without one, of the pane's cookie. */
export function authenticate({ store, config }: HttpContext, request: FastifyRequest): Promise<Principal> {
  const key = bearerKey(request);
  if (key) return principalOf(store, proofOf(key));
  const token = sessionToken(store, request);
  if (!token) throw missingKey();
  requireOwnSite(request, config.current().webUrl);
  return principalOfSession(store, token);
}

import type { FastifyRequest } from 'fastify';
import { principalOf, proofOf } from '../../queues/keys.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { Principal } from '../../shared/principal.ts';
import type { HttpContext } from './server.ts';

export function authenticate({ store }: HttpContext, request: FastifyRequest): Promise<Principal> {
  const key = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (key) return principalOf(store, proofOf(key));
  throw new OutboxError(
    'UNAUTHENTICATED',
    'Send a key as "Authorization: Bearer <key>". An operator makes one with `ethos key create`.',
  );
}

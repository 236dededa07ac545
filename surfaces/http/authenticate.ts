import type { FastifyRequest } from 'fastify';
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import { principalOfSession } from '../../queues/access/sessions.ts';
import type { Operation } from '../../shared/api/routes.ts';
import { requirePermission } from '../../shared/api/routes.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { KeyRole, Principal } from '../../shared/principal.ts';
import { IDENTITY_HEADER, identityOf } from '../web/server-paths.ts';
import type { HttpContext } from './context.ts';
import { requireSameOrigin } from './same-origin.ts';
import { readCookie } from './session-cookie.ts';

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
export async function authenticate({ store, config }: HttpContext, request: FastifyRequest): Promise<Principal> {
  const key = bearerKey(request);
  if (key) return principalOf(store, proofOf(key));
  const token = readCookie(store, request, 'session');
  if (!token) throw missingKey();
  requireSameOrigin(request, config.current().webUrl);
  const principal = await principalOfSession(store, token);
  const shown = request.headers[IDENTITY_HEADER];
  if (shown === undefined || shown === identityOf(principal)) return principal;
  throw new OutboxError('UNAUTHENTICATED', 'Another tab has signed in as someone else, so nothing was done.');
}

/** The caller, if the routes table lets their role perform the operation. */
export async function authorize(
  context: HttpContext,
  request: FastifyRequest,
  operation: Operation,
): Promise<Principal> {
  const principal = await authenticate(context, request);
  requirePermission(principal, operation);
  return principal;
}

/** For what is not in the routes table. */
export async function authenticateAs(
  context: HttpContext,
  request: FastifyRequest,
  roles: readonly KeyRole[],
): Promise<Principal> {
  const principal = await authenticate(context, request);
  if (roles.includes(principal.role)) return principal;
  throw new OutboxError(
    'FORBIDDEN',
    `This page needs a key with the role ${roles.join(' or ')}; this one's is ${principal.role}.`,
  );
}

import type { FastifyRequest } from 'fastify';
import { OutboxError } from '../../shared/errors.ts';
import type { Principal } from '../../shared/principal.ts';
import { authenticate } from './authenticate.ts';
import type { HttpContext } from './server.ts';

export async function authenticateAdmin(context: HttpContext, request: FastifyRequest): Promise<Principal> {
  const principal = await authenticate(context, request);
  if (principal.role === 'admin') return principal;
  throw new OutboxError('FORBIDDEN', `This page needs a key with the role admin; this one's is ${principal.role}.`);
}

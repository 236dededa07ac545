import { type Operation, ROUTES } from '../shared/api/routes.ts';
import type { Input, OutboxApi, Output } from '../shared/api/schemas.ts';
import { OutboxError } from '../shared/errors.ts';
import type { Principal } from '../shared/principal.ts';
import { createKey, keys, revokeKey } from './access/keys.ts';
import { auditChain } from './audit/chain.ts';
import { audit } from './audit/log.ts';
import { decide, edit, resolve, retry, revise, revoke } from './decisions.ts';
import { activity, status } from './fleet/status.ts';
import { gates, setGate } from './gates.ts';
import { check, propose } from './messages.ts';
import type { Handler, Outbox, Request } from './outbox.ts';
import { pause, resume } from './pauses.ts';
import { history, list, show } from './reading.ts';
import { claim, proposeToolCall, result } from './tool-calls.ts';
import { revokeTrust, trust } from './trust.ts';

const HANDLERS: { [Name in Operation]: Handler<Name> } = {
  ...{ propose, check, revise, proposeToolCall, claim, result },
  ...{ list, show, history, audit, auditChain, status, activity },
  ...{ decide, edit, revoke, retry, resolve },
  ...{ pause, resume, trust, revokeTrust, gates, setGate, keys, createKey, revokeKey },
  whoami: async ({ principal }) => principal,
};

export function requirePermission({ role }: Principal, operation: Operation): void {
  const { roles, summary } = ROUTES[operation];
  if (roles.includes(role)) return;
  throw new OutboxError(
    'FORBIDDEN',
    `"${summary}" needs a key with the role ${roles.join(' or ')}; this one's is ${role}.`,
  );
}

/** Every surface and worker acts through this. The input's shape is the caller's to check, with `parseInput`. */
export async function perform<Name extends Operation>(
  request: Request,
  operation: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  requirePermission(request.principal, operation);
  return HANDLERS[operation](request, input);
}

/** The outbox as the principal may use it. What is to be stored has its shape checked; a read need not wait for zod. */
export function apiFor(outbox: Outbox, principal: Principal): OutboxApi {
  const operations = (Object.keys(ROUTES) as Operation[]).map((operation) => [
    operation,
    async (input: Input<Operation>, signal?: AbortSignal) => {
      const schemas = ROUTES[operation].method === 'POST' ? await import('../shared/api/schemas.ts') : undefined;
      return perform({ ...outbox, principal, signal }, operation, schemas?.parseInput(operation, input) ?? input);
    },
  ]);
  return Object.fromEntries(operations);
}

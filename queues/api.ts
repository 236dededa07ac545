import { type Operation, ROUTES, requirePermission } from '../shared/api/routes.ts';
import type { Input, OutboxApi, Output } from '../shared/api/schemas.ts';
import type { Principal } from '../shared/principal.ts';
import type { Handler, Outbox, Request } from './outbox.ts';

const messages = () => import('./messages.ts');
const toolCalls = () => import('./tool-calls.ts');
const reading = () => import('./reading.ts');
const decisions = () => import('./decisions.ts');
const revisions = () => import('./revisions.ts');
const status = () => import('./fleet/status.ts');
const pauses = () => import('./pauses.ts');
const trust = () => import('./trust.ts');
const gates = () => import('./gates.ts');
const rules = () => import('./rules/manage.ts');
const files = () => import('./files/transfer.ts');
const people = () => import('./access/people.ts');
const intakes = () => import('./intakes.ts');
const keys = () => import('./access/keys.ts');

/** The file that has each operation's handler. A command loads only the one that it calls. */
const HANDLERS: { [Name in Operation]: () => Promise<Record<Name, Handler<Name>>> } = {
  ...{ propose: messages, check: messages, proposeToolCall: toolCalls, claim: toolCalls, result: toolCalls },
  ...{ list: reading, show: reading, history: reading, status },
  ...{ compose: messages, decideSeveral: decisions, editSeveral: revisions },
  ...{ rejectAll: decisions, edit: revisions, revise: revisions, preview: revisions },
  ...{ decide: decisions, revoke: decisions, retry: decisions, resolve: decisions },
  ...{ pause: pauses, resume: pauses, trust, revokeTrust: trust, gates, setGate: gates },
  ...{ registerTools: gates, rules, addRule: rules, removeRule: rules, previewRule: rules },
  ...{ upload: files, download: files },
  ...{ intakes, createIntake: intakes, revokeIntake: intakes },
  ...{ people, setPerson: people, removePerson: people },
  ...{ keys, createKey: keys, revokeKey: keys, whoami: keys },
  amend: () => import('./amendments.ts'),
  activity: () => import('./fleet/activity.ts'),
  cancel: decisions,
  events: () => import('./events.ts'),
  incident: () => import('./incidents.ts'),
  destinations: () => import('./destinations.ts'),
  audit: () => import('./audit/log.ts'),
  deciders: () => import('./access/deciders.ts'),
  previewDraft: () => import('./draft-preview.ts'),
  auditChain: () => import('./audit/chain.ts'),
};

/** Every surface and worker acts through this. The input's shape is the caller's to check, with `parseInput`. */
export async function perform<Name extends Operation>(
  request: Request,
  operation: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  requirePermission(request.principal, operation);
  const handler: Handler<Name> = (await HANDLERS[operation]())[operation];
  return handler(request, input);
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

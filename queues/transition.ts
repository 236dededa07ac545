import { sha256 } from '../shared/content-hash.ts';
import { hasCode, noSuchItem, OutboxError } from '../shared/errors.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item } from '../shared/model/item.ts';
import { isPartlySent } from '../shared/model/life-cycle.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { actorOf } from '../shared/principal.ts';
import { FILE_JUST_DROPPED } from './files/stored-file.ts';
import type { Request } from './outbox.ts';

/** What the decider had before them. The script refuses if any of it has moved. */
export interface Seen {
  id: string;
  revision?: number | undefined;
  contentHash?: string | undefined;
  round?: number | undefined;
  idempotencyKey?: string | undefined;
}

type Refusal =
  | 'stale'
  | 'retired'
  | 'illegal'
  | 'op_reused'
  | 'resending'
  | 'rejected'
  | 'altered'
  | 'paused'
  | 'past_deadline'
  | 'no_file';
type Answer = { refusal: 'missing' } | { item: StoredItem; refusal?: Refusal };

function explain(refusal: Refusal, verb: string, item: Item): string {
  switch (refusal) {
    case 'stale':
      return `${item.id} changed since you viewed it — revision ${item.revision} is current.`;
    case 'retired':
      return `${item.id} changed since you viewed it — someone has acted on it. Read it again.`;
    case 'op_reused':
      return 'This Idempotency-Key was already used for another decision.';
    case 'resending':
      return `${item.id} is already queued to be sent again.`;
    case 'rejected':
      return 'A person rejected exactly this text in the last 24 hours.';
    case 'no_file':
      return FILE_JUST_DROPPED;
    case 'altered':
      return `The stored arguments of ${item.id} are not those that were approved. Do not run the tool.`;
    case 'paused':
      return `The outbox is paused, so ${item.id} cannot run${item.state === 'approved' ? ' yet. Its approval stands' : ''}.`;
    case 'past_deadline':
      return `cannot ${verb} ${item.id}: the deadline that the agent set for it has passed. Abandon it, or ask for a new draft.`;
    case 'illegal': {
      const what = item.kind === 'tool_call' ? 'a tool call' : isPartlySent(item) ? 'a partly sent item' : 'an item';
      return `cannot ${verb} ${what} in state ${item.state} (${item.id})`;
    }
  }
}

/** Names a decision, so that a replay of it does nothing. */
function opOf({ name }: Request['principal'], idempotencyKey: string | undefined): string | undefined {
  return idempotencyKey && sha256(`${name}\n${idempotencyKey}`).slice(0, 32);
}

/** Runs one decision's script, by default the one named for its verb, and turns a refusal into an error. */
export async function transition(
  { store, principal }: Request,
  verb: string,
  { id, revision, contentHash, round, idempotencyKey }: Seen,
  args: object = {},
  options: { script?: string; revision?: object } = {},
): Promise<StoredItem> {
  const op = opOf(principal, idempotencyKey);
  const decision = { ...args, id, revision, contentHash, round, op, actor: actorOf(principal) };
  const answer = await store.commit<Answer>(options.script ?? `decisions/${verb}`, decision, options.revision);
  if (answer.refusal === 'missing') throw noSuchItem(id);
  if (answer.refusal) throw new OutboxError('CONFLICT', explain(answer.refusal, verb, flatten(answer.item)));
  return answer.item;
}

/** Takes one decision on each item that still allows it, and returns how many did. */
export async function transitionAll(request: Request, verb: string, items: { id: string }[], args: object = {}) {
  const outcomes = await Promise.allSettled(items.map(({ id }) => transition(request, verb, { id }, args)));
  for (const outcome of outcomes) {
    if (outcome.status === 'rejected' && !hasCode(outcome.reason, 'CONFLICT', 'NOT_FOUND')) throw outcome.reason;
  }
  return outcomes.filter(({ status }) => status === 'fulfilled').length;
}

/** A caller that names no revision means the first, so it fails on anything edited. */
export function seen(input: Seen): Seen {
  return { ...input, revision: input.revision ?? 1 };
}

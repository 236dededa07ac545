import { type Config, timeIn } from '../shared/config/config.ts';
import { sha256 } from '../shared/content-hash.ts';
import { hasCode, noSuchItem, OutboxError } from '../shared/errors.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item } from '../shared/model/item.ts';
import { type Action, isPartlySent } from '../shared/model/life-cycle.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { actorOf } from '../shared/principal.ts';
import { FILE_JUST_DROPPED } from './files/stored-file.ts';
import type { Request } from './outbox.ts';
import { RulesChanged } from './rules/ruling.ts';
import type { Payload } from './script-calls.ts';

/** What the decider had before them. The script refuses if any of it has moved. */
export interface Seen {
  id: string;
  revision?: number | undefined;
  contentHash?: string | undefined;
  round?: number | undefined;
}

/** One item's share of a decision: what the decider saw, and the terms that the script takes for it. */
export type Decision = Seen & Record<string, unknown>;

type Refusal =
  | 'stale'
  | 'retired'
  | 'illegal'
  | 'op_reused'
  | 'resending'
  | 'rejected'
  | 'altered'
  | 'denied'
  | 'paused'
  | 'past_deadline'
  | 'late'
  | 'held'
  | 'unlinked'
  | 'removed'
  | 'no_file';
type Answer =
  { refusal: 'missing'; id: string } | { item: StoredItem; items: StoredItem[]; refusal?: Refusal | 'rules_changed' };

function explain(refusal: Refusal, verb: string, item: Item, config: Config): string {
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
    case 'held':
      return `${item.id} is on hold for ${item.hold?.owner}. Only they or an admin can lift that.`;
    case 'unlinked':
      return `${item.id} needs the approval of named people, and this way in is linked to nobody. An admin links it with \`ethos people add\`, or \`ethos key create --person\`.`;
    case 'removed':
      return 'This access has just ended. Nothing was changed.';
    case 'late':
      return `${item.id} was to go at ${timeIn(config, item.sendAt)}, which has passed. Nothing was approved: approve it again to send it now, or give it another time.`;
    case 'no_file':
      return FILE_JUST_DROPPED;
    case 'denied':
      return `${item.id} was ${item.rejectionReason}. Do not run the tool.`;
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

/** Runs a script that changes items, and turns its refusal into an error. */
export async function transition(
  { store, config, principal }: Request,
  script: string,
  verb: string,
  args: object,
  revisions?: Payload,
) {
  const answer = await store.commit<Answer>(script, { ...args, actor: actorOf(principal) }, revisions);
  if (answer.refusal === 'missing') throw noSuchItem(answer.id);
  if (answer.refusal === 'rules_changed') throw new RulesChanged();
  if (answer.refusal)
    throw new OutboxError('CONFLICT', explain(answer.refusal, verb, flatten(answer.item), config.current()));
  return answer;
}

/** Takes a decision on all of the items, or on none. */
export function takeDecision(
  request: Request,
  action: Action,
  decisions: Decision[],
  { idempotencyKey, revisions }: { idempotencyKey?: string | undefined; revisions?: Payload } = {},
) {
  if (new Set(decisions.map(({ id }) => id)).size < decisions.length) {
    throw new OutboxError('INVALID_INPUT', 'items: an item is listed twice. Nothing was changed.');
  }
  const args = { decisions, op: opOf(request.principal, idempotencyKey) };
  return transition(request, `decisions/${action}`, action === 'delivered' ? 'resolve' : action, args, revisions);
}

/** Takes one decision on each item that still allows it, and returns how many did. */
export async function decideEach(request: Request, action: Action, items: { id: string }[], terms: object = {}) {
  const outcomes = await Promise.allSettled(items.map(({ id }) => takeDecision(request, action, [{ ...terms, id }])));
  for (const outcome of outcomes) {
    if (outcome.status === 'rejected' && !hasCode(outcome.reason, 'CONFLICT', 'NOT_FOUND')) throw outcome.reason;
  }
  return outcomes.filter(({ status }) => status === 'fulfilled').length;
}

/** A caller that names no revision means the first, so it fails on anything edited. */
export function seen({ id, revision = 1, contentHash, round }: Seen): Decision {
  return { id, revision, contentHash, round };
}

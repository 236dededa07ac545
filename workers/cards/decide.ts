// Turns what an approver did in a chat into a decision. The store checks the revision and the round again, atomically.
import { apiFor } from '../../queues/api.ts';
import { readCardItem } from '../../queues/cards/items.ts';
import { type MessageRef, type Seen, saveUsername } from '../../queues/cards/records.ts';
import { approversOn } from '../../shared/approvers.ts';
import { plural } from '../../shared/describe.ts';
import { hasCode, OutboxError } from '../../shared/errors.ts';
import type { Item } from '../../shared/model/item.ts';
import { type CardAction, itemActionOf } from './buttons.ts';
import type { CardContext } from './messenger.ts';
import { defaultRejection, statusOf } from './status.ts';

export interface Person {
  id: string;
  username?: string | undefined;
}

export interface Tap {
  person: Person;
  data: string;
  /** Absent when the platform does not say which message was tapped. */
  message: MessageRef | undefined;
  /** The platform's id for the tap, so that a replay of it does nothing. */
  key: string;
}

export type ItemDecision = Seen & { action: CardAction };

export type Decision = ItemDecision | { action: 'reject-all'; personality: string; before: number };

export interface Answer {
  kind: 'done' | 'refused';
  message: string;
}

export const refused = (message: string): Answer => ({ kind: 'refused', message });

export const NOT_AN_APPROVER = refused('Only the operator can approve publications.');

export const ITEM_GONE = refused('That publication is no longer in the outbox.');

export function isApprover({ config, bot }: CardContext, person: Person): boolean {
  return approversOn(config.current(), bot.platform).includes(person.id);
}

/** The decision may or may not be stored, and may be tried again under the same key. */
export function isStoreError(error: unknown): boolean {
  return hasCode(error, 'UNAVAILABLE', 'UNCERTAIN');
}

/** Why something seen on a card can no longer be acted on. */
export function tooLate(item: Item | undefined, seen: Omit<Seen, 'round'>): Answer {
  if (!item) return ITEM_GONE;
  if (item.revision !== seen.revision) return refused(`Superseded — revision ${item.revision} is the current draft.`);
  if (item.state === 'awaiting_approval') return refused('This card is out of date. Use the newest one.');
  return refused(`Nothing changed. ${statusOf(item)}`);
}

/** `key` is the platform's id for the tap or the reply, so that a replay does nothing. Throws if the store fails. */
export async function decide(
  context: CardContext,
  person: Person,
  decision: Decision,
  key: string,
  words?: string,
): Promise<Answer> {
  const { store, config, bot } = context;
  if (!isApprover(context, person)) return NOT_AN_APPROVER;
  const name = `${bot.platform}:${person.id}`;
  // Sent ahead of the decision on the same connection, so the card's next edit finds it.
  saveUsername(store, name, person.username).catch(() => {});
  const api = apiFor({ store, config }, { name, role: 'approver' });
  const isRejection = decision.action === 'reject' || decision.action === 'reject-all';
  const text = isRejection ? defaultRejection(bot.platform) : words;
  try {
    if (decision.action === 'reject-all') {
      const { personality, before } = decision;
      const { rejected } = await api.rejectAll({ personality, before, reason: text });
      return { kind: 'done', message: `Rejected ${plural(rejected, 'draft')} from ${personality}.` };
    }
    const { action, id, revision, round } = decision;
    const { call, done } = itemActionOf(action);
    const { item } = await call(api, { id, revision, round, idempotencyKey: key }, { text });
    return { kind: 'done', message: action === 'approve' && item.kind === 'message' ? 'Approved — sending…' : done };
  } catch (error) {
    if ('id' in decision && hasCode(error, 'CONFLICT', 'NOT_FOUND')) {
      return tooLate(await readCardItem(store, decision.id), decision);
    }
    if (error instanceof OutboxError && !isStoreError(error)) return refused(error.message);
    throw error;
  }
}

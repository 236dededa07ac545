// Turns what an approver did in a chat into a decision. The store checks the revision and the round again, atomically.
import { apiFor } from '../../queues/api.ts';
import { type Seen, saveUsername } from '../../queues/cards/records.ts';
import { readItem } from '../../queues/items.ts';
import type { Outbox } from '../../queues/outbox.ts';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { approversOn } from '../../shared/approvers.ts';
import { hasCode, OutboxError } from '../../shared/errors.ts';
import type { Item } from '../../shared/item.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import type { CardAction } from './buttons.ts';
import type { Canvas } from './card.ts';
import type { CardBot } from './messenger.ts';
import { statusOf, stockRejection } from './status.ts';

/** Where one bot's taps and replies are decided. */
export interface Desk extends Outbox {
  bot: CardBot;
  canvas: Canvas;
}

export interface Person {
  id: string;
  username?: string | undefined;
}

export interface Answer {
  kind: 'done' | 'refused';
  message: string;
}

export const refused = (message: string): Answer => ({ kind: 'refused', message });

export const NOT_AN_APPROVER = refused('Only the operator can approve publications.');

const DONE: Record<CardAction, string> = {
  approve: 'Approved — sending…',
  always: 'Approved — sending… Later drafts from this agent to this recipient go without asking.',
  reject: 'Rejected.',
  'reject-with-reason': 'Rejected.',
  retry: 'Approved — sending…',
  resend: 'Approved — sending again…',
  delivered: 'Recorded as arrived.',
  abandon: 'Abandoned.',
  revoke: 'Revoked.',
  edit: 'Saved as a new revision. Nothing is approved.',
  'request-change': 'Sent back to the agent.',
  hold: 'On hold.',
};

export function isApprover({ config, bot }: Desk, person: Person): boolean {
  return approversOn(config.current(), bot.platform).includes(person.id);
}

/** The decision may or may not be stored, and is worth bringing again under the same key. */
export function isStoreTrouble(error: unknown): boolean {
  return hasCode(error, 'UNAVAILABLE', 'UNCERTAIN');
}

/** Why something seen on a card can no longer be acted on. */
export function tooLate(item: Item | undefined, seen: Omit<Seen, 'round'>): Answer {
  if (!item) return refused('That publication is no longer in the outbox.');
  if (item.revision !== seen.revision) return refused(`Superseded — revision ${item.revision} is the current draft.`);
  if (item.state === 'awaiting_approval') return refused('This card is out of date. Use the newest one.');
  return refused(`Nothing changed. ${statusOf(item)}`);
}

type Terms = Seen & { idempotencyKey: string };

function perform(api: OutboxApi, action: CardAction, terms: Terms, words: string): Promise<{ item: Item }> {
  switch (action) {
    case 'approve':
    case 'always':
      return api.decide({ ...terms, decision: 'approve', always: action === 'always' });
    case 'reject':
    case 'reject-with-reason':
      return api.decide({ ...terms, decision: 'reject', reason: words });
    case 'request-change':
    case 'hold':
      return api.decide({ ...terms, decision: action, reason: words });
    case 'edit':
      return api.edit({ ...terms, body: words });
    case 'revoke':
    case 'retry':
      return api[action](terms);
    case 'delivered':
    case 'resend':
    case 'abandon':
      return api.resolve({ id: terms.id, round: terms.round, idempotencyKey: terms.idempotencyKey, outcome: action });
  }
}

/** `key` is the platform's id for the tap or the reply, so that a replay does nothing. Throws on store trouble. */
export async function decide(
  desk: Desk,
  person: Person,
  { action, id, revision, round }: Seen & { action: CardAction },
  key: string,
  words = stockRejection(FACTS[desk.bot.platform].label),
): Promise<Answer> {
  if (!isApprover(desk, person)) return NOT_AN_APPROVER;
  const name = `${desk.bot.platform}:${person.id}`;
  // Sent ahead of the decision on the same connection, so the card's next edit finds it.
  saveUsername(desk.store, name, person.username).catch(() => {});
  try {
    const api = apiFor(desk, { name, role: 'approver' });
    const { item } = await perform(api, action, { id, revision, round, idempotencyKey: key }, words);
    return { kind: 'done', message: item.kind === 'tool_call' && action === 'approve' ? 'Approved.' : DONE[action] };
  } catch (error) {
    if (hasCode(error, 'CONFLICT', 'NOT_FOUND')) return tooLate(await readItem(desk.store, id), { id, revision });
    if (error instanceof OutboxError && !isStoreTrouble(error)) return refused(error.message);
    throw error;
  }
}

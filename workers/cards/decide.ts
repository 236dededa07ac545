// Turns what an approver did in a chat into a decision. The store checks the revision, hash and round again, atomically.
import { readPerson } from '../../queues/access/identity.ts';
import { apiFor } from '../../queues/api.ts';
import { addLabels, readCardItems } from '../../queues/cards/items.ts';
import { type MessageRef, type Seen, saveUsername } from '../../queues/cards/records.ts';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { zoneOf } from '../../shared/config/config.ts';
import { plural } from '../../shared/describe.ts';
import { hasCode, OutboxError } from '../../shared/errors.ts';
import { doneLine } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { callOnSeveral } from '../../shared/model/several.ts';
import { formatTime } from '../../shared/time/format.ts';
import type { Approver, ChatUser } from './approver.ts';
import { type CardAction, itemActionOf, nameOf } from './buttons.ts';
import type { CardContext } from './messenger.ts';
import { readerOf } from './read-content.ts';
import { defaultRejection, statusOf } from './status.ts';

export interface Tap {
  user: ChatUser;
  data: string;
  /** Absent when the platform does not say which message was tapped. */
  message: MessageRef | undefined;
  /** The platform's id for the tap, so that a replay of it does nothing. */
  key: string;
}

type Viewed = Seen & { contentHash?: string | undefined };

/** It is for the item that it names, and for any `others` of that item's group. */
export type ItemDecision = Viewed & { action: CardAction; others?: Viewed[] | undefined; late?: boolean | undefined };

export type Decision = ItemDecision | { action: 'reject-all'; personality: string; before: number };

export interface Answer {
  kind: 'done' | 'refused';
  message: string;
}

export const refused = (message: string): Answer => ({ kind: 'refused', message });

export const NOT_AN_APPROVER = refused('Only the operator can approve publications.');

export const ITEM_GONE = refused('That publication is no longer in the outbox.');

export const OUT_OF_DATE = refused('This card is out of date. Use the newest one.');

/** The decision may or may not be stored, and may be tried again under the same key. */
export function isStoreError(error: unknown): boolean {
  return hasCode(error, 'UNAVAILABLE', 'UNCERTAIN');
}

/** Why something seen on a card can no longer be acted on. */
export async function tooLate(
  context: CardContext,
  item: Item | undefined,
  seen: Omit<Seen, 'round'>,
): Promise<Answer> {
  if (!item) return ITEM_GONE;
  if (item.revision !== seen.revision) return refused(`Superseded — revision ${item.revision} is the current draft.`);
  if (item.state === 'awaiting_approval') return OUT_OF_DATE;
  const [reader] = await Promise.all([readerOf(context), addLabels(context.store, [item])]);
  return refused(`Nothing changed. ${statusOf(item, reader)}`);
}

export function viewedIn({ id, revision, round, contentHash, others = [] }: ItemDecision): Viewed[] {
  return [{ id, revision, round, contentHash }, ...others];
}

/** `Ann Lee: check the claim` holds it for Ann Lee, if there is such a person. */
async function holdTerms({ store }: CardContext, words: string) {
  const [, name, text] = /^\s*@?([^:\n]{1,100}):\s*(\S.*)$/s.exec(words) ?? [];
  const person = name && (await readPerson(store, name));
  return person ? { owner: person.name, text } : { text: words };
}

async function act(context: CardContext, api: OutboxApi, decision: ItemDecision, key: string, words?: string) {
  const { store, config, bot } = context;
  const { action, late } = decision;
  const text = action === 'reject' ? defaultRejection(bot.platform) : words;
  const terms = action === 'hold' ? await holdTerms(context, words ?? '') : { text };
  const zone = zoneOf(config.current());
  const answer = {
    ...terms,
    late,
    zone,
    now: words === undefined ? undefined : await store.now(),
    idempotencyKey: key,
  };
  const after = await callOnSeveral(api, nameOf(action), viewedIn(decision), answer);
  const item = after.find(({ missingVotes }) => missingVotes) ?? (after[0] as Item);
  if (item.scheduled) return `Approved, for ${formatTime(item.sendAt ?? 0, zone)}.`;
  const isSending = action === 'approve' && item.kind === 'message' && !item.missingVotes;
  return isSending ? 'Approved — sending…' : doneLine(itemActionOf(action), item);
}

/** The store's own words are kept when the items are as the person saw them, as when a hold waits for another. */
async function explainRefusal(context: CardContext, decision: ItemDecision, { message }: OutboxError): Promise<Answer> {
  const viewed = viewedIn(decision);
  const ids = viewed.map(({ id }) => id);
  const [items, now] = await Promise.all([readCardItems(context.store, ids), context.store.now()]);
  for (const [index, seen] of viewed.entries()) {
    const item = items[index];
    const isSame = item?.revision === seen.revision && item.round === seen.round;
    const isOffered = isSame && itemActionOf(decision.action).isOffered(item, [item.personalityId], now);
    if (!isOffered) return tooLate(context, item, seen);
  }
  return refused(message);
}

/** `key` is the platform's id for the tap or the reply, so that a replay does nothing. Throws if the store fails. */
export async function decide(
  context: CardContext,
  { principal, username }: Approver,
  decision: Decision,
  key: string,
  words?: string,
): Promise<Answer> {
  const { store, config, bot } = context;
  // Sent ahead of the decision on the same connection, so the card's next edit finds it.
  if (!principal.person) saveUsername(store, principal.name, username).catch(() => {});
  const api = apiFor({ store, config }, principal);
  try {
    if (decision.action !== 'reject-all')
      return { kind: 'done', message: await act(context, api, decision, key, words) };
    const { personality, before } = decision;
    const { rejected } = await api.rejectAll({ personality, before, reason: defaultRejection(bot.platform) });
    return { kind: 'done', message: `Rejected ${plural(rejected, 'draft')} from ${personality}.` };
  } catch (error) {
    if (!(error instanceof OutboxError) || isStoreError(error)) throw error;
    return 'id' in decision && error.code === 'CONFLICT'
      ? explainRefusal(context, decision, error)
      : refused(error.message);
  }
}

// Compares the cards that one approver has for a subject with its items as they are now.
import type { CardItem } from '../../queues/cards/items.ts';
import type { CardTask } from '../../queues/cards/lanes.ts';
import { countUnanswered, readCards, readPreamble, type UnsentCard } from '../../queues/cards/records.ts';
import { recordTold } from '../../queues/ledger.ts';
import { composeCard, wholeCard } from './card.ts';
import {
  type Call,
  editCall,
  isCarriedBy,
  isInLane,
  type LaneContext,
  MAX_UNANSWERED,
  mayDecideFor,
  type Plan,
  poolOf,
  sendCall,
} from './plan.ts';
import { cutsFor, preambleOf } from './preamble.ts';
import { readContent } from './read-content.ts';
import { dueCards, hasCard } from './rounds.ts';
import { cardOf, isSeveral, readSubject } from './subject.ts';
import { imagesOf } from './wording.ts';

/** The next message of a new card: one of its preamble, and when all of those have arrived, the one with the buttons. */
async function nextMessage(context: LaneContext, items: CardItem[], record: UnsentCard): Promise<Call[]> {
  const { store, config, messenger } = context;
  const [content, sends] = await Promise.all([readContent(context, items, record), countUnanswered(store, record)]);
  if (!content) return [];
  const sendCard = (cuts?: number[]) =>
    sendCall(composeCard({ ...content, cuts }, messenger, config.current()), { ...record, cuts }, sends);

  const whole = wholeCard(content, messenger, config.current());
  const cuts = !record.unfit && imagesOf(content).every(messenger.canShow) && cutsFor(whole, messenger);
  const count = cuts ? preambleOf(content, whole, cuts).length : 0;
  if (!cuts || count === 0) return sendCard();
  // A preamble that has begun keeps its cuts, so that its pieces join up whatever the card's notes have become.
  const preamble = (await readPreamble(store, record)) ?? { cuts, remaining: count, unanswered: 0 };
  const { remaining, unanswered } = preamble;
  if (remaining === 0) return sendCard(preamble.cuts);
  const message = preambleOf(content, whole, preamble.cuts).at(-remaining);
  if (!message || unanswered >= MAX_UNANSWERED.preamble) return sendCard();
  return [{ kind: 'preamble', message, record: { ...record, cuts: preamble.cuts }, preamble, unanswered }];
}

/** A new card comes before the edits. With `unfit`, each card is drawn without its draft. */
export async function planSubject(context: LaneContext, { id, placeIn }: CardTask, unfit: boolean): Promise<Plan> {
  const { store, config, roster, bot, lane, messenger } = context;
  const [items, allCards] = await Promise.all([readSubject(store, id), readCards(store, id), roster.read()]);
  if (!isSeveral(items) || !mayDecideFor(context, items[0].personalityId)) return { calls: [], membership: {} };
  const cards = allCards.filter((card) => isInLane(lane, card));
  const pool = poolOf(context, items);
  // A subject that has had a card gets its next one even in a full pool: only a person's decision can bring it back.
  const hasRoom = !pool || cards.length > 0 || placeIn === pool;
  const membership = pool ? { pool, rank: hasRoom ? 0 : items[0].createdAt } : {};
  // Once its card has arrived, the wait before an item's resend starts. The store reports that as a change.
  const untold = items.filter(({ resendsOnceTold }) => resendsOnceTold);
  for (const item of untold) if (hasCard(item, cards)) await recordTold(store, item);
  const senderOf = async () => (items.some(({ botKey }) => botKey === bot.key) ? context.handle() : undefined);
  const calls: Call[] = [];

  const carried = items.filter((item) => hasRoom && isCarriedBy(context, item));
  for (const members of dueCards(carried, cards, roster.current().now)) {
    calls.push(
      ...(await nextMessage(context, items, { ...cardOf(members), ...lane, sender: await senderOf(), unfit })),
    );
  }
  for (const before of cards.filter(({ closed }) => !closed)) {
    const record = { ...before, sender: before.sender ?? (await senderOf()), unfit: before.unfit || unfit };
    const content = await readContent(context, items, record, cards);
    if (!content) continue;
    const closed = content.members.every(({ isClosed }) => isClosed);
    calls.push(...editCall(composeCard(content, messenger, config.current()), { ...record, closed }));
  }
  if (untold.length > 0 && calls.length > 0) return { calls, membership, againInMs: 0 };
  // A claim that ends unsent makes Revoke possible again, and the store does not report that as a change.
  const isClaimed = items.some(({ kind, state }) => kind === 'message' && state === 'sending');
  return { calls, membership, againInMs: isClaimed ? store.windows.firstBackoffMs : undefined };
}

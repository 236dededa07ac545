// Compares the cards that one approver has for an item with the item as it is now.

import { type CardItem, readCardItem, readCardRevision } from '../../queues/cards/items.ts';
import { type Membership, markCardsPending, readGroup } from '../../queues/cards/lanes.ts';
import { type CardRecord, readCards, readPreamble, readUsernames } from '../../queues/cards/records.ts';
import { recordTold } from '../../queues/ledger.ts';
import { type CardContent, composeCard, wholeCard } from './card.ts';
import {
  type Call,
  editCall,
  groupOf,
  isInLane,
  type LaneContext,
  MAX_UNANSWERED,
  type Plan,
  sendCall,
} from './plan.ts';
import { cutsFor, preambleOf } from './preamble.ts';
import { cardStateOf, lacksCard } from './rounds.ts';
import { currentCardBot } from './routing.ts';
import { statusOf } from './status.ts';
import { imagesOf } from './wording.ts';

/** The store reports a change only to the item's card bot, which passes it to its successor or to bots with open cards. */
async function tellOtherBots({ store, config, bot }: LaneContext, item: CardItem, cards: CardRecord[]) {
  if (item.cardBot !== bot.key) return;
  const successor = currentCardBot(config.current(), item);
  if (successor && successor !== bot.key) return markCardsPending(store, successor, item.id, bot.key);
  for (const other of new Set(cards.filter(({ closed }) => !closed).map((card) => card.bot))) {
    if (other !== bot.key && config.current().bots.has(other)) await markCardsPending(store, other, item.id);
  }
}

/** An item that has had a card gets its next one even in a full group: only a person's decision can bring it back. */
async function membershipOf(context: LaneContext, item: CardItem, hadCard: boolean): Promise<Membership> {
  const group = groupOf(context, item);
  if (!group) return {};
  if (hadCard) return { group, rank: 0 };
  const { isFull, withCard } = await readGroup(context.store, context.lane, group);
  return { group, rank: isFull && !withCard.includes(item.id) ? item.createdAt : 0 };
}

/** The next message of a new card: one of its preamble, and when all of those have arrived, the one with the buttons. */
async function nextMessage({ store, config, lane, messenger }: LaneContext, content: CardContent): Promise<Call[]> {
  const { item, revision, sender, unfit } = content;
  const record = { id: item.id, revision, round: item.round, ...lane, sender, unfit };
  const sendCard = (cuts?: number[]) =>
    sendCall(store, composeCard({ ...content, cuts }, messenger, config.current()), { ...record, cuts });

  const whole = wholeCard(content, messenger, config.current());
  const cuts = !unfit && imagesOf(content.stored.source).every(messenger.canShow) && cutsFor(whole, messenger);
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
export async function planItem(context: LaneContext, id: string, unfit: boolean): Promise<Plan> {
  const { store, config, bot, lane, messenger } = context;
  const [item, allCards, usernames] = await Promise.all([
    readCardItem(store, id),
    readCards(store, id),
    readUsernames(store),
  ]);
  if (!item) return { calls: [], membership: {} };
  await tellOtherBots(context, item, allCards);
  const cards = allCards.filter((card) => isInLane(lane, card));
  const membership = await membershipOf(context, item, cards.length > 0);
  // Once its card has arrived, the wait before an item's resend starts. The store reports that as a change.
  if (item.resendsOnceTold && cards.some(({ round }) => round === item.round)) await recordTold(store, item);
  const senderOf = async () => (item.botKey === bot.key ? context.handle() : item.botKey);
  const calls: Call[] = [];

  const hasRoom = !membership.group || membership.rank === 0;
  if (hasRoom && lacksCard(item, cards) && currentCardBot(config.current(), item) === bot.key) {
    const [sender, stored] = await Promise.all([senderOf(), readCardRevision(store, item)]);
    const content = { item, revision: item.revision, stored, sender, status: statusOf(item, usernames), unfit };
    calls.push(...(await nextMessage(context, { ...content, isCurrent: true })));
  }
  for (const before of cards.filter(({ closed }) => !closed)) {
    const { closed, ...state } = cardStateOf(item, before, cards, usernames);
    const record = { ...before, closed, sender: before.sender ?? (await senderOf()), unfit: before.unfit || unfit };
    const content = { ...record, ...state, item, stored: await readCardRevision(store, record) };
    calls.push(...editCall(composeCard(content, messenger, config.current()), record));
  }
  if (item.resendsOnceTold && calls.length > 0) return { calls, membership, againInMs: 0 };
  // A claim that ends unsent makes Revoke possible again, and the store does not report that as a change.
  const isClaimed = item.kind === 'message' && item.state === 'sending';
  return { calls, membership, againInMs: isClaimed ? store.windows.firstBackoffMs : undefined };
}

// Compares the cards that one approver has for an item with the item as it is now.

import { type CardItem, readCardItem } from '../../queues/cards/items.ts';
import { type Membership, markCardsPending, readGroup } from '../../queues/cards/lanes.ts';
import { type CardRecord, readCards, readUsernames } from '../../queues/cards/records.ts';
import { readRevision } from '../../queues/items.ts';
import { recordTold } from '../../queues/ledger.ts';
import { composeCard } from './card.ts';
import { type Call, editCall, groupOf, isInLane, type LaneContext, type Plan, sendCall } from './plan.ts';
import { cardStateOf, lacksCard } from './rounds.ts';
import { currentCardBot } from './routing.ts';
import { statusOf } from './status.ts';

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
  const textOf = async (revision: number) => (await readRevision(store, { id, revision })).source.text;
  const calls: Call[] = [];

  const hasRoom = !membership.group || membership.rank === 0;
  if (hasRoom && lacksCard(item, cards) && currentCardBot(config.current(), item) === bot.key) {
    const { revision, round } = item;
    const [sender, text] = await Promise.all([senderOf(), textOf(revision)]);
    const content = { item, revision, text, sender, status: statusOf(item, usernames), isCurrent: true, unfit };
    const card = composeCard(content, messenger, config.current());
    calls.push(...(await sendCall(store, card, { id, revision, round, ...lane, sender, unfit })));
  }
  for (const before of cards.filter(({ closed }) => !closed)) {
    const { closed, ...state } = cardStateOf(item, before, cards, usernames);
    const record = { ...before, closed, sender: before.sender ?? (await senderOf()), unfit: before.unfit || unfit };
    const content = { ...record, ...state, item, text: await textOf(record.revision) };
    calls.push(...editCall(composeCard(content, messenger, config.current()), record));
  }
  if (item.resendsOnceTold && calls.length > 0) return { calls, membership, againInMs: 0 };
  // A claim that ends unsent makes Revoke possible again, and the store does not report that as a change.
  const isClaimed = item.kind === 'message' && item.state === 'sending';
  return { calls, membership, againInMs: isClaimed ? store.windows.firstBackoffMs : undefined };
}

// Reads everything that a card shows. Sending, editing and checking a tap all start from this.
import { personIdOfWay } from '../../queues/access/roster.ts';
import { addLabels, type CardItem } from '../../queues/cards/items.ts';
import { membersOf, readLeftOut, readUsernames, type UnsentCard } from '../../queues/cards/records.ts';
import { readRevision } from '../../queues/items.ts';
import { zoneOf } from '../../shared/config/config.ts';
import type { CardContent } from './content.ts';
import type { CardContext } from './messenger.ts';
import { memberStateOf } from './rounds.ts';
import type { Reader } from './status.ts';
import { isSeveral, seenOf } from './subject.ts';

export async function readerOf({ store, config }: CardContext): Promise<Reader> {
  const [now, usernames] = await Promise.all([store.now(), readUsernames(store)]);
  return { now, usernames, zone: zoneOf(config.current()) };
}

/** `items` are all of the card's subject, and `cards` all that this approver has for it. Nothing if its items are pruned. */
export async function readContent(
  context: CardContext,
  items: CardItem[],
  card: UnsentCard,
  cards: UnsentCard[] = [],
): Promise<CardContent | undefined> {
  const { store, bot } = context;
  const shown = membersOf(card).flatMap((seen) => {
    const item = items.find(({ id }) => id === seen.id);
    return item ? { ...seenOf(seen), item, place: items.indexOf(item) } : [];
  });
  const way = `${bot.platform}:${card.user}`;
  const [reader, person, leftOut, revised] = await Promise.all([
    readerOf(context),
    items.some(({ missingVotes }) => missingVotes) ? personIdOfWay(store, way) : undefined,
    shown.length > 1 ? readLeftOut(store, card.id, way) : ([] as string[]),
    Promise.all(shown.map(async (member) => ({ ...member, stored: await readRevision(store, member) }))),
    addLabels(store, items),
  ]);
  const members = revised.map((member) => ({
    ...member,
    ...memberStateOf(member.item, member, cards, reader),
    sender: (member.item.botKey === bot.key && card.sender) || member.item.botKey,
    isLeftOut: leftOut.includes(member.id),
  }));
  return isSeveral(members) ? { id: card.id, members, reader, person, cuts: card.cuts, unfit: card.unfit } : undefined;
}

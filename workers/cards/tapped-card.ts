// Finds what a tap is on. It counts only if the card, drawn from the store now, would have that button.
import type { CardItem } from '../../queues/cards/items.ts';
import { markCardsPending } from '../../queues/cards/lanes.ts';
import { adoptCard, readCard, readPreamble, type Seen } from '../../queues/cards/records.ts';
import { digestOf, type GroupData, type ItemData, pickByMask, readData } from './button-data.ts';
import { type Card, composeCard } from './card.ts';
import type { CardContent } from './content.ts';
import { type Answer, OUT_OF_DATE, refused, type Tap, tooLate } from './decide.ts';
import type { CardContext } from './messenger.ts';
import { readContent } from './read-content.ts';
import { cardOf, isSeveral, type Several, subjectOf } from './subject.ts';
import { imagesOf } from './wording.ts';

type Shown = Several<Seen & Pick<CardItem, 'groupId'>>;

/** The card's items that the button acts on. `groupId` is set if the card shows several, each with a tick. */
export type Tapped = Pick<CardContent, 'members' | 'reader'> & { groupId?: string | undefined };

/** A card from Ethos has no record, nor has one whose send got no answer. Its button then says what it shows. */
async function adopt({ store, bot }: CardContext, { user, message }: Tap, shown: Shown) {
  const unsent = { ...cardOf(shown), bot: bot.key, user: user.id };
  const preamble = await readPreamble(store, unsent);
  const card = { ...unsent, cuts: preamble?.remaining === 0 ? preamble.cuts : undefined };
  if (message) await adoptCard(store, { ...card, ...message });
  await markCardsPending(store, bot.key, shown[0].id);
  return card;
}

/** `claimed` is what the button says that its card shows, if the items can bear that out. */
async function redraw(context: CardContext, tap: Tap, items: Several<CardItem>, claimed: Shown | undefined) {
  const recorded = tap.message && (await readCard(context.store, subjectOf(items[0]), tap.message));
  const record = recorded ?? (claimed && (await adopt(context, tap, claimed)));
  const content = record && (await readContent(context, items, record));
  return content && { content, card: composeCard(content, context.messenger, context.config.current()) };
}

function notOffered(content: CardContent, { draft }: Card): Answer {
  if (draft) return refused('That is not offered for this item.');
  const problem = imagesOf(content).length > 0 ? 'Not all of it could be shown' : 'Too long to show';
  return refused(`${problem} here. Decide in the web UI.`);
}

async function tappedItem(context: CardContext, tap: Tap, items: Several<CardItem>, button: ItemData) {
  const item = items.find(({ id }) => id === button.id);
  if (item?.revision !== button.revision) return tooLate(context, item, button);
  if (!item.contentHash.startsWith(button.hash ?? '')) return OUT_OF_DATE;
  const drawn = button.round <= item.round && (await redraw(context, tap, items, [{ ...item, round: button.round }]));
  if (!drawn || drawn.content.members[0].round !== item.round) return tooLate(context, item, item);

  const { content, card } = drawn;
  const offered = card.buttons.flat().map(({ data }) => readData(data));
  if (offered.some((data) => data?.kind === 'item' && data.code === button.code && data.id === item.id)) return content;
  return item.state === 'awaiting_approval' ? notOffered(content, card) : tooLate(context, item, item);
}

async function tappedGroup(context: CardContext, tap: Tap, items: Several<CardItem>, button: GroupData) {
  const shown = pickByMask(items, button.shown);
  const drawn = await redraw(
    context,
    tap,
    items,
    isSeveral(shown) && digestOf(shown) === button.digest ? shown : undefined,
  );
  const chosen = pickByMask(items, button.chosen);
  const members = drawn?.content.members.filter(({ item }) => chosen.includes(item)) ?? [];
  if (isSeveral(members) && drawn?.card.buttons.flat().some(({ data }) => data === tap.data))
    return { members, reader: drawn.content.reader, groupId: drawn.content.id };
  const moved = members.find(({ item, isCurrent }) => !isCurrent || item.state !== 'awaiting_approval');
  return moved
    ? tooLate(context, moved.item, moved)
    : refused('Nothing changed: the card was being updated. Tap again.');
}

/** What the button acts on, or why it does nothing. `items` are all of the card's subject. */
export function findTapped(
  context: CardContext,
  tap: Tap,
  items: Several<CardItem>,
  button: ItemData | GroupData,
): Promise<Tapped | Answer> {
  return button.kind === 'item' ? tappedItem(context, tap, items, button) : tappedGroup(context, tap, items, button);
}

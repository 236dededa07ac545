// An item's round goes up each time it needs a person anew. These rules say which rounds get a card, and what becomes
// of the cards of earlier rounds.
import { membersOf, type Seen, type UnsentCard } from '../../queues/cards/records.ts';
import { DAY } from '../../shared/limits.ts';
import type { Item } from '../../shared/model/item.ts';
import { isInFlight } from '../../shared/model/life-cycle.ts';
import { type Reader, replacedStatus, statusOf } from './status.ts';
import { isSeveral, type Several } from './subject.ts';

/** An unconfirmed item that is being replayed or resent will settle, or come back, without a person. */
export function needsPerson({ state, resend }: Item): boolean {
  if (state === 'unconfirmed') return resend !== 'person' && resend !== 'replay';
  return state === 'awaiting_approval' || state === 'failed';
}

/** Each version of the item that the cards show. */
const shownOn = (cards: UnsentCard[], { id }: Item) => cards.flatMap(membersOf).filter((seen) => seen.id === id);

export const hasCard = (item: Item, cards: UnsentCard[]) =>
  shownOn(cards, item).some(({ round }) => round === item.round);

/**
 * A new revision was approved before its card came, as with Send now. No card would then follow the post.
 * Nobody waits for this card, so a chat that refuses it is not tried for more than a day.
 */
function hasOutrunCards(item: Item, cards: UnsentCard[], now: number): boolean {
  const shown = shownOn(cards, item);
  const isGoingOut = isInFlight(item.state) || (item.state === 'sent' && now - item.updatedAt < DAY);
  return isGoingOut && shown.length > 0 && shown.every(({ revision }) => revision < item.revision);
}

/**
 * The items of each new card. Each round gets a message of its own, because an edit would ring no phone. A group's items
 * share one, but an item that failed or is unconfirmed has its own.
 */
export function dueCards<Due extends Item>(items: Due[], cards: UnsentCard[], now: number): Several<Due>[] {
  const due = items.filter((item) => (needsPerson(item) ? !hasCard(item, cards) : hasOutrunCards(item, cards, now)));
  const apart = due.filter(({ state }) => state === 'failed' || state === 'unconfirmed');
  return [due.filter((item) => !apart.includes(item)), ...apart.map((item) => [item])].filter(isSeveral);
}

export interface MemberState {
  status: string | undefined;
  /** The card is of the item's present round. Only then do its buttons act on the item. */
  isCurrent: boolean;
  /** A newer card has taken over. When that is so for all of a card's items, it is not edited again. */
  isClosed: boolean;
}

/** How an item should now read on the one of the approver's `cards` that showed it as `seen`. */
export function memberStateOf(item: Item, seen: Seen, cards: UnsentCard[], reader: Reader): MemberState {
  if (seen.revision !== item.revision) {
    return { status: `Superseded by revision ${item.revision}`, isCurrent: false, isClosed: true };
  }
  const isCurrent = seen.round === item.round;
  const isClosed = !isCurrent && (needsPerson(item) || shownOn(cards, item).some(({ round }) => round > seen.round));
  return { status: isClosed ? replacedStatus(item, reader) : statusOf(item, reader), isCurrent, isClosed };
}

// An item's round goes up each time it needs a person anew. These rules say which rounds get a card, and what becomes
// of the cards of earlier rounds.
import { membersOf, type Seen, type UnsentCard } from '../../queues/cards/records.ts';
import type { Item } from '../../shared/model/item.ts';
import { type Reader, replacedStatus, statusOf } from './status.ts';
import { isSeveral, type Several } from './subject.ts';

/** An unconfirmed item that is being replayed or resent will settle, or come back, without a person. */
export function needsPerson({ state, resend }: Item): boolean {
  if (state === 'unconfirmed') return resend !== 'person' && resend !== 'replay';
  return state === 'awaiting_approval' || state === 'failed';
}

const roundsWithCards = ({ id }: Item, cards: UnsentCard[]) =>
  cards.flatMap(membersOf).flatMap((seen) => (seen.id === id ? seen.round : []));

export const hasCard = (item: Item, cards: UnsentCard[]) => roundsWithCards(item, cards).includes(item.round);

/**
 * The items of each new card. Each round gets a message of its own, because an edit would ring no phone. A group's drafts
 * share one, and an item that failed or is unconfirmed has its own.
 */
export function dueCards<Due extends Item>(items: Due[], cards: UnsentCard[]): Several<Due>[] {
  const due = items.filter((item) => needsPerson(item) && !hasCard(item, cards));
  const drafts = due.filter(({ state }) => state === 'awaiting_approval');
  return [drafts, ...due.filter((item) => !drafts.includes(item)).map((item) => [item])].filter(isSeveral);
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
  const isClosed =
    !isCurrent && (needsPerson(item) || roundsWithCards(item, cards).some((round) => round > seen.round));
  return { status: isClosed ? replacedStatus(item, reader) : statusOf(item, reader), isCurrent, isClosed };
}

// An item's round goes up each time it needs a person anew. These rules say which rounds get a card, and what becomes
// of the cards of earlier rounds.
import type { CardRecord } from '../../queues/cards/records.ts';
import type { Item } from '../../shared/model/item.ts';
import { replacedStatus, statusOf, type Usernames } from './status.ts';

/** An unconfirmed item that is being replayed or resent will settle, or come back, without a person. */
export function needsPerson({ state, resend }: Item): boolean {
  if (state === 'unconfirmed') return resend !== 'person' && resend !== 'replay';
  return state === 'awaiting_approval' || state === 'failed';
}

/** Each round gets a message of its own, because an edit would ring no phone. */
export function lacksCard(item: Item, cards: CardRecord[]): boolean {
  return needsPerson(item) && !cards.some(({ round }) => round === item.round);
}

/** How one of the approver's `cards` should read now. A card that is `closed` is not edited after this. */
export function cardStateOf(item: Item, card: CardRecord, cards: CardRecord[], usernames: Usernames) {
  if (card.revision !== item.revision) {
    return { status: `Superseded by revision ${item.revision}`, isCurrent: false, closed: true };
  }
  const isCurrent = card.round === item.round;
  const closed = !isCurrent && (needsPerson(item) || cards.some(({ round }) => round > card.round));
  return { status: closed ? replacedStatus(item, usernames) : statusOf(item, usernames), isCurrent, closed };
}

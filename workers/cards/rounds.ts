// What one approver's chat lacks to show an item as it stands.
import type { CardRecord } from '../../queues/cards/records.ts';
import type { Item } from '../../shared/item.ts';
import type { Subject } from './card.ts';
import { retiredBy, statusOf, supersededBy, type Usernames } from './status.ts';

/** A replay or a resend settles an unconfirmed item, or brings it back, with nobody's help. */
function needsPerson({ state, resend }: Item): boolean {
  if (state === 'unconfirmed') return resend !== 'person' && resend !== 'replay';
  return state === 'awaiting_approval' || state === 'failed';
}

/** Each round gets a message of its own: an edit would ring no phone, and a tap names its message but no round. */
export function lacksCard(item: Item, cards: CardRecord[]): boolean {
  return needsPerson(item) && !cards.some(({ round }) => round === item.round);
}

/** How one of the approver's `cards` should read now. A card that is `closed` has said its last. */
export function standingOf(
  item: Item,
  card: CardRecord,
  cards: CardRecord[],
  usernames: Usernames,
): Pick<Subject, 'status' | 'decides'> & { closed: boolean } {
  if (card.revision !== item.revision) return { status: supersededBy(item), decides: false, closed: true };
  const decides = card.round === item.round;
  if (!decides && (needsPerson(item) || cards.some(({ round }) => round > card.round))) {
    return { status: retiredBy(item, usernames), decides, closed: true };
  }
  return { status: statusOf(item, usernames), decides, closed: false };
}

// Everything that a card shows.
import type { CardItem } from '../../queues/cards/items.ts';
import type { Seen, UnsentCard } from '../../queues/cards/records.ts';
import type { StoredRevision } from '../../shared/model/revision.ts';
import type { MemberState } from './rounds.ts';
import type { Reader } from './status.ts';
import type { Several } from './subject.ts';

/** One item on a card. Its `revision` and `round` are the card's own, which the item may have left behind. */
export interface Member extends Seen, MemberState {
  item: CardItem;
  /** Its index in its group. */
  place: number;
  stored: StoredRevision;
  sender: string;
  isLeftOut: boolean;
}

export interface CardContent extends Pick<UnsentCard, 'id' | 'cuts' | 'unfit'> {
  members: Several<Member>;
  reader: Reader;
  /** The id of the person in whose chat the card is, if it takes votes and they are linked to one. */
  person: string | undefined;
}

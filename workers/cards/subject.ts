// A card is about one or more items of one subject. The subject is a group, or an item that is in none.
import { type CardItem, readCardItems } from '../../queues/cards/items.ts';
import type { Seen } from '../../queues/cards/records.ts';
import { isGroupId, readGroup } from '../../queues/groups.ts';
import type { Store } from '../../queues/store.ts';
import type { Item } from '../../shared/model/item.ts';

export type Several<Element> = [Element, ...Element[]];

export const isSeveral = <Element>(list: Element[]): list is Several<Element> => list.length > 0;

export const subjectOf = ({ id, groupId }: Pick<Item, 'id' | 'groupId'>) => groupId ?? id;

export const seenOf = ({ id, revision, round }: Seen): Seen => ({ id, revision, round });

/** The part of a card's record that says what it shows. */
export function cardOf(shown: Several<Seen & Pick<Item, 'groupId'>>) {
  const [first] = shown;
  return { ...seenOf(first), id: subjectOf(first), members: first.groupId ? shown.map(seenOf) : undefined };
}

/** All items of the subject that `id` names or is part of, in the order in which the draft named them. */
export async function readSubject(store: Store, id: string): Promise<CardItem[]> {
  const ids = isGroupId(id) ? (await readGroup(store, id)).map((member) => member.id) : [id];
  const items = (await readCardItems(store, ids)).filter((item) => item !== undefined);
  const groupId = items[0]?.groupId;
  return groupId && groupId !== id ? readSubject(store, groupId) : items;
}

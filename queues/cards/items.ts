import { flatten } from '../../shared/model/flat-item.ts';
import type { Item } from '../../shared/model/item.ts';
import type { StoredItem } from '../../shared/model/stored-item.ts';
import { addPeople } from '../access/named-people.ts';
import { addTitles } from '../chats.ts';
import { readItems } from '../items.ts';
import type { Store } from '../store.ts';

/** An item as an approver sees it, and the bot that carries its card. */
export type CardItem = Item & { cardBot?: string | undefined };

export function toCardItem(stored: StoredItem): CardItem {
  return { ...flatten(stored), cardBot: stored.card?.bot };
}

export async function readCardItems(store: Store, ids: string[]): Promise<(CardItem | undefined)[]> {
  return (await readItems(store, ids)).map((stored) => stored && toCardItem(stored));
}

/** Adds what is needed only to show the items: their chats' titles, and the names of the people that they wait for. */
export async function addLabels(store: Store, items: (Item | undefined)[]): Promise<void> {
  await Promise.all([addTitles(store, items), addPeople(store, items)]);
}

export async function readCardItem(store: Store, id: string): Promise<CardItem | undefined> {
  return (await readCardItems(store, [id]))[0];
}

import type { Item } from '../../shared/item.ts';
import { present, readItems, type StoredItem } from '../items.ts';
import type { Store } from '../store.ts';

/** An item as an approver sees it, and the bot that carries its card. */
export type CardItem = Item & { cardBot?: string | undefined };

export function toCardItem(stored: StoredItem): CardItem {
  return { ...present(stored, { name: 'cards', role: 'approver' }), cardBot: stored.cardBot };
}

export async function readCardItems(store: Store, ids: string[]): Promise<(CardItem | undefined)[]> {
  return (await readItems(store, ids)).map((stored) => stored && toCardItem(stored));
}

export async function readCardItem(store: Store, id: string): Promise<CardItem | undefined> {
  return (await readCardItems(store, [id]))[0];
}

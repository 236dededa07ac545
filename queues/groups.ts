// One item has one destination. A draft for several is a group of items, which are stored and decided together.
import { randomBytes } from 'node:crypto';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { readItems } from './items.ts';
import type { Store } from './store.ts';

export const newGroupId = () => `grp_${randomBytes(8).toString('hex')}`;

export const isGroupId = (id: string) => id.startsWith('grp_');

/** In the order in which the draft named them. */
export async function readGroup(store: Store, groupId: string): Promise<StoredItem[]> {
  const ids = await store.read((redis) => redis.smembers(store.key(`group:${groupId}`)));
  return (await readItems(store, ids))
    .filter((item) => item !== undefined)
    .sort((a, b) => Number(a.order) - Number(b.order));
}

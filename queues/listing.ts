// Pages through the state indexes. A page costs the same however many items are stored.

import { badCursor, pagesOf } from '../shared/api/pages.ts';
import { destinationOf } from '../shared/describe.ts';
import { STATES, type State, WAITING_STATES } from '../shared/life-cycle.ts';
import { LIMITS } from '../shared/limits.ts';
import { readItems, type StoredItem } from './items.ts';
import type { Store } from './store.ts';
import { targetKey } from './target-key.ts';

/** With several filters only one has an index. After this many batches the page is returned short, with a cursor. */
const MAX_BATCHES = 10;

export interface Query {
  states: readonly State[];
  personalities?: readonly string[] | undefined;
  bot?: string | undefined;
  target?: string | undefined;
  limit: number;
  cursor?: string | undefined;
}

interface Place {
  /** 1 for waiting items, which come first. */
  rank: number;
  order: number;
  id: string;
}

const comesFirst = (a: Place, b: Place) =>
  b.rank - a.rank || b.order - a.order || (a.id < b.id ? 1 : a.id > b.id ? -1 : 0);

function parseCursor(cursor: string): Place {
  const [, rank, order, id] = /^([01])\.(\d{1,16})\.([\w-]+)$/.exec(cursor) ?? [];
  if (!id) throw badCursor();
  return { rank: Number(rank), order: Number(order), id };
}

/** Names the place after the item. */
export function cursorAfter({ state, order, id }: StoredItem): string {
  return `${WAITING_STATES.includes(state) ? 1 : 0}.${order}.${id}`;
}

/** Personalities come first: a cursor names an item of the index, and must not name one that the caller may not see. */
function facetsOf({ personalities, bot, target }: Query): string[] {
  if (personalities) return personalities.map((id) => `:personality:${id}`);
  if (target) return [`:target:${targetKey(target)}`];
  return [bot ? `:bot:${bot}` : ''];
}

function matches(item: StoredItem, { states, personalities, bot, target }: Query): boolean {
  return (
    states.includes(item.state) &&
    (!personalities || personalities.includes(item.personalityId)) &&
    (!bot || item.botKey === bot) &&
    (!target || targetKey(destinationOf(item)) === targetKey(target))
  );
}

async function nextPlaces(store: Store, query: Query, after: Place | undefined, count: number): Promise<Place[]> {
  const indexes = query.states.flatMap((state) => {
    const rank = WAITING_STATES.includes(state) ? 1 : 0;
    if (after && rank > after.rank) return [];
    const from = after?.rank === rank ? String(after.order) : '+inf';
    return facetsOf(query).map((facet) => ({ name: `ix:${state}${facet}`, from, rank }));
  });
  if (indexes.length === 0) return [];
  const ranges = await store.query<string[]>('page', { indexes, count });
  const places = indexes.flatMap(({ rank }, position) =>
    [...(ranges[position] ?? '').matchAll(/(\S+) (\S+)/g)].map(([, id = '', order]) => ({
      rank,
      order: Number(order),
      id,
    })),
  );
  return places
    .filter((place) => !after || comesFirst(after, place) < 0)
    .sort(comesFirst)
    .slice(0, count);
}

/** Waiting items first, so that newer finished ones never hide them; then newest first. */
export async function listItems(
  store: Store,
  query: Query,
): Promise<{ items: StoredItem[]; nextCursor: string | null }> {
  const items: StoredItem[] = [];
  let after = query.cursor ? parseCursor(query.cursor) : undefined;
  for (let batch = 0; batch < MAX_BATCHES && items.length < query.limit; batch++) {
    const places = await nextPlaces(store, query, after, query.limit + 1);
    const ids = places.slice(0, query.limit).map(({ id }) => id);
    let seen = 0;
    for (const item of await readItems(store, ids)) {
      if (items.length === query.limit) break;
      if (item && matches(item, query)) items.push(item);
      after = places[seen++];
    }
    if (seen === places.length) return { items, nextCursor: null };
  }
  return { items, nextCursor: after ? `${after.rank}.${after.order}.${after.id}` : null };
}

/** Every match, a page at a time. */
export async function* allItems(store: Store, query: Omit<Query, 'limit' | 'cursor'>): AsyncGenerator<StoredItem[]> {
  const pages = pagesOf((cursor) => listItems(store, { ...query, limit: LIMITS.pageItems, cursor }));
  for await (const { items } of pages) yield items;
}

/** How many items the indexes hold together. An index is a state, with or without a facet. */
export async function countItems(store: Store, indexes: readonly string[] = STATES): Promise<number> {
  const sizes = await store.read((redis) => Promise.all(indexes.map((index) => redis.zcard(store.key(`ix:${index}`)))));
  return sizes.reduce((sum, size) => sum + size, 0);
}

// Pages through the state indexes. A page costs the same however many items are stored.

import { badCursor, pagesOf } from '../shared/api/pages.ts';
import { destinationOf } from '../shared/describe.ts';
import { LIMITS } from '../shared/limits.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import { STATES, type State, WAITING_STATES } from '../shared/model/life-cycle.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { canonicalTarget } from '../shared/model/target.ts';
import { readItems } from './items.ts';
import type { Store } from './store.ts';

/** With several filters only one has an index. After this many batches the page is returned short, with a cursor. */
const MAX_BATCHES = 10;

export interface Filter {
  states: readonly State[];
  personalities?: readonly string[] | undefined;
  bot?: string | undefined;
  target?: string | undefined;
}

export interface Query extends Filter {
  limit: number;
  cursor?: string | undefined;
}

interface Place {
  /** 1 for waiting items, which come first. */
  rank: number;
  order: number;
  id: string;
}

const rankOf = (state: State) => (WAITING_STATES.includes(state) ? 1 : 0);

const comesFirst = (a: Place, b: Place) =>
  b.rank - a.rank || b.order - a.order || (a.id < b.id ? 1 : a.id > b.id ? -1 : 0);

function parseCursor(cursor: string): Place {
  const [, rank, order, id] = /^([01])\.(\d{1,16})\.([\w-]+)$/.exec(cursor) ?? [];
  if (!id) throw badCursor();
  return { rank: Number(rank), order: Number(order), id };
}

/** Names the place after the item. */
export function cursorAfter({ state, order, id }: StoredItem): string {
  return `${rankOf(state)}.${order}.${id}`;
}

function matches(item: StoredItem, { states, personalities, bot, target }: Filter): boolean {
  const envelope = envelopeOf(item);
  return (
    states.includes(item.state) &&
    (!personalities || personalities.includes(item.personality)) &&
    (!bot || envelope.botKey === bot) &&
    (!target || canonicalTarget(destinationOf(envelope)) === canonicalTarget(target))
  );
}

function forScript({ states, personalities, bot, target }: Filter): Filter {
  return { states, personalities, bot: bot || undefined, target: target ? canonicalTarget(target) : undefined };
}

async function nextPlaces(store: Store, filter: Filter, after: Place | undefined, count: number): Promise<Place[]> {
  const groups = [1, 0]
    .filter((rank) => rank <= (after?.rank ?? 1))
    .map((rank) => ({
      rank,
      states: filter.states.filter((state) => rankOf(state) === rank),
      from: after?.rank === rank ? String(after.order) : undefined,
    }));
  const lines = await store.query<string[]>('page', { filter: forScript(filter), groups, count });
  const places = groups.flatMap(({ rank }, position) =>
    [...(lines[position] ?? '').matchAll(/(\S+) (\S+)/g)].map(([, id = '', order]) => ({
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
export async function* allItems(store: Store, query: Filter): AsyncGenerator<StoredItem[]> {
  const pages = pagesOf((cursor) => listItems(store, { ...query, limit: LIMITS.pageItems, cursor }));
  for await (const { items } of pages) yield items;
}

/** How many items each filter matches, at one instant. A filter by target takes no bot unless it has personalities. */
export async function countEach(store: Store, filters: Filter[]): Promise<number[]> {
  if (filters.length === 0) return [];
  return (await store.query<{ counts: number[] }>('count', { filters: filters.map(forScript) })).counts;
}

export async function countItems(store: Store, filter: Filter = { states: STATES }): Promise<number> {
  return (await countEach(store, [filter]))[0] ?? 0;
}

/** When the oldest match was created. */
export async function oldestCreatedAt(store: Store, filter: Filter): Promise<number | undefined> {
  const args = { filter: forScript(filter), groups: [{ states: filter.states }], count: 1, ascending: true };
  const [line = ''] = await store.query<string[]>('page', args);
  const orders = [...line.matchAll(/\S+ (\S+)/g)].map(([, order]) => Number(order));
  return orders.length > 0 ? Math.floor(Math.min(...orders) / 1000) : undefined;
}

import type { QueryClient } from '@tanstack/react-query';
import { LIMITS } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { hasLastChange, lastChangeQuery } from '../card/last-change.tsx';
import { SECTIONS } from './sections.ts';

export interface Filter {
  personality: string | undefined;
  bot: string | undefined;
  target: string | undefined;
}

export interface Inbox {
  items: Item[];
  /** By section: whether there is more beyond what was read. */
  more: boolean[];
  ladders: string[];
}

async function readSection(filter: Filter, state: string, wanted: number) {
  const items: Item[] = [];
  let cursor: string | undefined;
  // Bounded by requests and not by matches: a page under several filters may be short.
  for (let left = wanted; left > 0; left -= LIMITS.pageItems) {
    const page = await call('list', { ...filter, state, text: true, limit: Math.min(left, LIMITS.pageItems), cursor });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
    if (!cursor) break;
  }
  return { items, more: cursor !== undefined };
}

export async function readItem(id: string) {
  const { item, revision, attempts, context } = await call('show', { id });
  return { item: { ...item, text: revision.text, preview: revision.parts, context }, attempts };
}

/** The top of each section, so the cost follows what is on screen. `held` cards are read wherever they have gone. */
export async function readInbox(
  client: QueryClient,
  filter: Filter,
  sizes: number[],
  held: () => string[],
): Promise<Inbox> {
  const [{ ladders }, pages] = await Promise.all([
    call('trust', { personality: filter.personality }),
    Promise.all(SECTIONS.map(({ states }, index) => readSection(filter, states.join(), sizes[index] ?? 0))),
  ]);
  const items = new Map<string, Item>();
  // An item on its way between two sections may be in both answers.
  for (const item of pages.flatMap((page) => page.items)) {
    if (item.updatedAt >= (items.get(item.id)?.updatedAt ?? 0)) items.set(item.id, item);
  }
  const missing = held().filter((id) => !items.has(id));
  for (const found of await Promise.allSettled(missing.map(readItem))) {
    if (found.status === 'fulfilled') items.set(found.value.item.id, found.value.item);
  }
  // Read before the cards are drawn, so that no button moves when a card's last change arrives.
  await Promise.all(
    [...items.values()].filter(hasLastChange).map((item) => client.prefetchQuery(lastChangeQuery(item))),
  );
  return { items: [...items.values()], more: pages.map(({ more }) => more), ladders };
}

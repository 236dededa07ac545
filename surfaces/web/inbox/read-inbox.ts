import type { QueryClient } from '@tanstack/react-query';
import { readUpTo } from '../../../shared/api/pages.ts';
import type { Input } from '../../../shared/api/schemas.ts';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { hasLastChange } from '../card/item-status.ts';
import { changeQuery } from '../diff/change.tsx';
import { type Entry, entryOf } from './entry.ts';
import { type InboxSection, SECTIONS } from './sections.ts';

export interface Inbox {
  entries: Entry[];
  /** By section: whether there is more beyond what was read. */
  more: boolean[];
  ladders: string[];
}

export async function readList(query: Input<'list'>, most: number) {
  const read = (place: object) => call('list', { ...query, ...place, text: true });
  const { entries, more } = await readUpTo(most, read, ({ items }) => items);
  return { items: entries, more };
}

function readSection(query: Input<'list'>, { states, scheduled, order }: InboxSection, most: number) {
  const state = states.filter((one) => !query.state || one === query.state).join();
  return state ? readList({ ...query, state, scheduled, order }, most) : { items: [], more: false };
}

export async function readItem(id: string) {
  const { item, revision, attempts, context } = await call('show', { id });
  return { item: { ...item, text: revision.text, preview: revision.parts, context }, attempts };
}

export const readGroup = async (groupId: string) => (await call('list', { groupId, text: true })).items;

/** One entry for each draft, in the order of `items`. A group is whole, whichever of its items were found. */
async function entriesOf(items: Item[]): Promise<Entry[]> {
  const drafts = new Map<string, Item>();
  for (const item of items) {
    const key = item.groupId ?? item.id;
    // An item on its way between two sections may have been read twice.
    if (item.updatedAt >= (drafts.get(key)?.updatedAt ?? 0)) drafts.set(key, item);
  }
  return Promise.all(
    [...drafts.values()].map(async (item) => {
      const group = item.groupId ? await readGroup(item.groupId) : [];
      return entryOf(group.length > 0 ? group : [item]);
    }),
  );
}

/** The top of each section, so the cost follows what is on screen. `held` items are read wherever they have gone. */
export async function readInbox(
  client: QueryClient,
  query: Input<'list'>,
  sizes: number[],
  held: () => string[],
): Promise<Inbox> {
  const [{ ladders }, pages] = await Promise.all([
    call('trust', { personality: query.personality }),
    Promise.all(SECTIONS.map((section, index) => readSection(query, section, sizes[index] ?? 0))),
  ]);
  const items = pages.flatMap((page) => page.items);
  const missing = held().filter((id) => !items.some((item) => item.id === id));
  for (const found of await Promise.allSettled(missing.map(readItem))) {
    if (found.status === 'fulfilled') items.push(found.value.item);
  }
  const entries = await entriesOf(items);
  // Read before the cards are drawn, so that no button moves when a card's last change arrives.
  const changed = entries.flatMap((entry) => entry.items).filter(hasLastChange);
  await Promise.all(changed.map((item) => client.prefetchQuery(changeQuery(item))));
  return { entries, more: pages.map(({ more }) => more), ladders };
}

// Lists and counts items. Unless it is a search, a page costs the same however many items are stored.
import { pagesOf } from '../shared/api/pages.ts';
import { LIMITS } from '../shared/limits.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import { STATES } from '../shared/model/life-cycle.ts';
import type { StoredRevision } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { canonicalTarget, storedTarget } from '../shared/model/target.ts';
import { holdsWords, needlesFor } from '../shared/text/search.ts';
import { inBatches } from './archive/batches.ts';
import { isGroupId, readGroup } from './groups.ts';
import { cursorOf, type Filter, forScript, type Walk, walkIndexes } from './index-walk.ts';
import { findRevisions, readItems } from './items.ts';
import { scanKeys } from './scan.ts';
import type { Store } from './store.ts';

/** A filter that no index serves may match little. After this long the page is returned short, with a cursor. */
const PAGE_MS = 5000;
/** The text of this many items is read at once to check a search. */
export const TEXTS_PER_READ = 50;
const IDS_PER_PREFIX = 20;

export interface Query extends Omit<Walk, 'needles'> {
  /** In the text, the subject or a file's name. */
  words?: string[] | undefined;
  decidedBy?: string | undefined;
  eventId?: string | undefined;
  /** Bounds on `sendAt`, as `since` and `until` are on the order. */
  sendSince?: number | undefined;
  sendUntil?: number | undefined;
  /** A group is one page, in the draft's own order. */
  groupId?: string | undefined;
  /** The start of an item's or a group's id. The matches are one page too. */
  idPrefix?: string | undefined;
  /** A target without its platform. */
  chat?: string | undefined;
}

export interface Listed {
  item: StoredItem;
  /** Names the place after it. */
  cursor?: string;
}

const isByTimeToSend = ({ sendSince, sendUntil }: Query) => sendSince !== undefined || sendUntil !== undefined;

function matches(item: StoredItem, query: Query): boolean {
  const { states, personalities, bot, target, chat, decidedBy, eventId, sendSince = 0, sendUntil = Infinity } = query;
  const { sendAt } = item.content;
  const envelope = envelopeOf(item);
  const goesTo = (asked: string) => canonicalTarget(asked) === storedTarget(item.action);
  const deciders = [item.decidedBy, item.approval?.by];
  return (
    states.includes(item.state) &&
    (!personalities || personalities.includes(item.personality)) &&
    (!bot || envelope.botKey === bot) &&
    (!target || goesTo(target)) &&
    (!chat || goesTo(`${envelope.platform}:${chat}`)) &&
    (!decidedBy || deciders.some((name) => name && isNamed(name, decidedBy))) &&
    (!isByTimeToSend(query) || (sendAt !== undefined && sendSince <= sendAt && sendAt < sendUntil)) &&
    (!eventId || item.agent?.eventId === eventId)
  );
}

/** `Ann` names `ann` and `key:ann`. */
export function isNamed(name: string, asked: string): boolean {
  return [name, name.replace(/^\w+:/, '')].some((form) => form.toLowerCase() === asked.toLowerCase());
}

/** A formatted post counts both as written and as read, so that marks do not break a phrase copied from the chat. */
export function searchedText(revision: StoredRevision | undefined): string {
  const { text = '', subject = '', attachments = [] } = revision?.source ?? {};
  const asRead = revision?.parts?.flatMap(({ shown }) => shown?.text ?? []) ?? [];
  return [subject, text, ...asRead, ...attachments.map(({ name }) => name)].join('\n');
}

async function withWords(store: Store, listed: Listed[], words: string[]): Promise<Listed[]> {
  if (words.length === 0) return listed;
  const revisions = await findRevisions(
    store,
    listed.map(({ item }) => item),
  );
  return listed.filter((_, index) => holdsWords(searchedText(revisions[index]), words));
}

/** Scans the keys, and not the indexes: a walk of those could miss an item that changes its state meanwhile. */
async function itemsWithPrefix(store: Store, idPrefix: string, query: Query): Promise<StoredItem[]> {
  const isGroup = isGroupId(idPrefix);
  const found = new Map<string, StoredItem[]>();
  for await (const endings of scanKeys(store, store.key(`${isGroup ? 'group' : 'item'}:${idPrefix}`))) {
    for (const id of endings.map((ending) => idPrefix + ending)) {
      const items = isGroup ? await readGroup(store, id) : await readItems(store, [id]);
      const matching = items.filter((item) => item !== undefined).filter((item) => matches(item, query));
      if (matching.length > 0) found.set(id, matching);
      if (found.size === IDS_PER_PREFIX) return [...found.values()].flat();
    }
  }
  return [...found.values()].flat();
}

export async function listItems(
  store: Store,
  query: Query,
  limit: number,
): Promise<{ listed: Listed[]; nextCursor: string | null }> {
  const { words = [], eventId, decidedBy, chat, groupId, idPrefix } = query;
  async function onePage(items: StoredItem[]) {
    const listed = items.map((item) => ({ item }));
    return { listed: await withWords(store, listed, words), nextCursor: null };
  }
  if (groupId) return onePage((await readGroup(store, groupId)).filter((item) => matches(item, query)));
  if (idPrefix) return onePage(await itemsWithPrefix(store, idPrefix, query));

  // `sendAt` is not in the row's layout, so it is stored by name.
  const fields = [eventId, decidedBy, chat?.replace(/^\+/, ''), isByTimeToSend(query) ? 'sendAt' : undefined].filter(
    (field) => field !== undefined,
  );
  const needles = { item: needlesFor(fields), text: needlesFor(words) };
  const walk = { ...query, needles: needles.item.length + needles.text.length > 0 ? needles : undefined };
  const deadline = Date.now() + PAGE_MS;
  const listed: Listed[] = [];

  for await (const { places, rest } of walkIndexes(store, walk, limit)) {
    for await (const batch of inBatches(places, words.length > 0 ? TEXTS_PER_READ : limit + 1)) {
      const items = await readItems(
        store,
        batch.map(({ id }) => id),
      );
      const read = batch.flatMap((place, index) => {
        const item = items[index];
        return item && matches(item, query) ? { item, cursor: cursorOf(place) } : [];
      });
      listed.push(...(await withWords(store, read, words)));
      if (listed.length > limit)
        return { listed: listed.slice(0, limit), nextCursor: listed[limit - 1]?.cursor ?? null };
    }
    if (rest && Date.now() > deadline) return { listed, nextCursor: cursorOf(rest) };
  }
  return { listed, nextCursor: null };
}

/** Every match, a page at a time. */
export async function* allItems(store: Store, query: Query): AsyncGenerator<StoredItem[]> {
  const pages = pagesOf((cursor) => listItems(store, { ...query, cursor }, LIMITS.pageItems));
  for await (const { listed } of pages) yield listed.map(({ item }) => item);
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
  for await (const { places } of walkIndexes(store, { ...filter, order: 'oldest' }, 1)) {
    return places[0] && Math.floor(places[0].order / 1000);
  }
}

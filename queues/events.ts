// What became of items, for agents and webhooks. An event stores only its type and its item's id.
import { badCursor } from '../shared/api/pages.ts';
import { SECOND } from '../shared/limits.ts';
import type { OutboxEvent } from '../shared/model/event.ts';
import { type Principal, visiblePersonalities } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { compareIds } from './audit/entry.ts';
import { present, readItems } from './items.ts';
import { readUntil } from './long-poll.ts';
import type { Handler } from './outbox.ts';
import type { Store } from './store.ts';

const START = '0-0';
const DEFAULT_PAGE = 100;

export interface EventRef {
  id: string;
  type: OutboxEvent['type'];
  itemId: string;
}

/** The events after a cursor, oldest first, of these personalities or of all. */
export async function readEventRefs(
  store: Store,
  personalities: string[] | undefined,
  after: string,
  limit: number,
): Promise<EventRef[]> {
  const ids = personalities ?? (await store.read((redis) => redis.smembers(store.key('personalities'))));
  if (ids.length === 0) return [];
  const keys = ids.map((id) => store.key(`events:${id}`));
  // One command reads every stream at the same instant, so that a cursor never passes an event that was not seen.
  const streams = await store.read((redis) =>
    redis.xread('COUNT', limit, 'STREAMS', ...keys, ...keys.map(() => after)),
  );
  return (streams ?? [])
    .flatMap(([, entries]) => entries)
    .map(([id, [, outcome, , itemId = '']]) => ({ id, type: `item.${outcome}` as EventRef['type'], itemId }))
    .sort((a, b) => compareIds(a.id, b.id))
    .slice(0, limit);
}

/** Those whose item has been pruned are left out. */
export async function presentEvents(store: Store, refs: EventRef[], principal: Principal): Promise<OutboxEvent[]> {
  const items = await readItems(
    store,
    refs.map(({ itemId }) => itemId),
  );
  return refs.flatMap(({ id, type }, index) => {
    const stored = items[index];
    if (!stored) return [];
    const item = present(stored, principal);
    return { id, type, timestamp: Number.parseInt(id, 10), data: { item, message: sentenceFor(item) } };
  });
}

export const events: Handler<'events'> = async (
  request,
  { after = START, wait = 0, limit = DEFAULT_PAGE, personality },
) => {
  if (!/^\d{1,16}-\d{1,16}$/.test(after)) throw badCursor();
  const { store, principal } = request;
  let nextCursor = after;
  async function read(): Promise<OutboxEvent[]> {
    const refs = await readEventRefs(store, visiblePersonalities(principal, personality), nextCursor, limit);
    nextCursor = refs.at(-1)?.id ?? nextCursor;
    const found = await presentEvents(store, refs, principal);
    return found.length === 0 && refs.length > 0 ? read() : found;
  }
  const found =
    wait > 0
      ? await readUntil(request, { about: '*', timeoutMs: wait * SECOND }, read, ({ length }) => length > 0)
      : await read();
  return { events: found, nextCursor };
};

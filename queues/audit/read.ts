// Reads the audit log across its stream and its blocks. A row only ever moves from the first to the second, so whoever
// looks in the stream first cannot miss one that is being packed.
import type { Store } from '../store.ts';
import { ROWS_PER_BLOCK, readBlock } from './blocks.ts';
import { type AuditEntry, compareIds } from './entry.ts';

/** Oldest first. Fewer than `count` means that the log ends there. */
export async function entriesAfter(store: Store, after: string, count: number): Promise<AuditEntry[]> {
  const found: AuditEntry[] = [];
  for (let from = after; found.length < count; ) {
    const [open, block] = await Promise.all([
      store.read((redis) => redis.xrange(store.key('audit'), `(${from}`, '+', 'COUNT', count - found.length)),
      readBlock(store, 'forwards', `(${from}`),
    ]);
    if (!block) return [...found, ...open];
    found.push(...block.entries.filter(([id]) => compareIds(id, after) > 0));
    from = block.id;
  }
  return found.slice(0, count);
}

/** Newest first, in batches, of which the first has at most `firstCount` rows if they are in the stream. */
export async function* entriesBefore(store: Store, before: string, firstCount: number): AsyncGenerator<AuditEntry[]> {
  // Redis refuses a range that ends before the lowest id.
  if (compareIds(before, '0-0') === 0) return;
  let bound = before;
  for (let count = firstCount; ; count = ROWS_PER_BLOCK) {
    const open = await store.read((redis) => redis.xrevrange(store.key('audit'), `(${bound}`, '-', 'COUNT', count));
    const oldest = open.at(-1);
    if (!oldest) break;
    yield open;
    [bound] = oldest;
  }
  let block = (await readBlock(store, 'forwards', bound)) ?? (await readBlock(store, 'backwards', bound));
  for (; block; block = await readBlock(store, 'backwards', `(${block.id}`)) {
    yield block.entries.filter(([id]) => compareIds(id, bound) < 0).reverse();
  }
}

/** The entries that exist, in the order of these ids. */
export async function entriesAt(store: Store, ids: string[]): Promise<AuditEntry[]> {
  const open = await store.read((redis) => Promise.all(ids.map((id) => redis.xrange(store.key('audit'), id, id))));
  const found = new Map(open.flat().map((entry) => [entry[0], entry]));
  let readTo = '0-0';
  for (const id of ids.filter((one) => !found.has(one)).sort(compareIds)) {
    if (compareIds(id, readTo) <= 0) continue;
    const block = await readBlock(store, 'forwards', id);
    if (!block) break;
    for (const entry of block.entries) found.set(entry[0], entry);
    readTo = block.id;
  }
  return ids.map((id) => found.get(id)).filter((entry) => entry !== undefined);
}

export async function countAuditRows(store: Store): Promise<number> {
  const [open, blocks] = await store.read((redis) =>
    Promise.all([redis.xlen(store.key('audit')), redis.xlen(store.key('audit-blocks'))]),
  );
  return open + blocks * ROWS_PER_BLOCK;
}

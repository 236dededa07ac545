// Reads the audit log across its stream and its blocks. A row only ever moves from the first to the second, so whoever
// looks in the stream first cannot miss one that is being packed.
import type { Store } from '../store.ts';
import { type Block, ROWS_PER_BLOCK, readBlock } from './blocks.ts';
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

/** The entries that exist, of these ids in rising order. */
export async function entriesAt(store: Store, ids: string[]): Promise<AuditEntry[]> {
  const open = await store.read((redis) => Promise.all(ids.map((id) => redis.xrange(store.key('audit'), id, id))));
  const found: AuditEntry[] = [];
  let block: Block | undefined = { id: '0-0', entries: [] };
  for (const [index, id] of ids.entries()) {
    const [entry] = open[index] ?? [];
    if (!entry && block && compareIds(id, block.id) > 0) block = await readBlock(store, 'forwards', id);
    found.push(...(entry ? [entry] : (block?.entries.filter(([one]) => one === id) ?? [])));
  }
  return found;
}

export async function countAuditRows(store: Store): Promise<number> {
  const [open, blocks] = await store.read((redis) =>
    Promise.all([redis.xlen(store.key('audit')), redis.xlen(store.key('audit-blocks'))]),
  );
  return open + blocks * ROWS_PER_BLOCK;
}

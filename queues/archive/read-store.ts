// Reads a live store for a backup. Items are found by SCAN and not from the state indexes: SCAN returns every key that
// exists throughout, however often its item moves meanwhile.
import { readItems } from '../items.ts';
import type { Store } from '../store.ts';
import { inBatches } from './batches.ts';
import { type ItemRecord, REPEAT_GUARDS, type StoreRecord, TABLES } from './records.ts';

const SCAN_COUNT = 1000;
const REVISIONS_PER_READ = 100;

/** The keys under `<kind>:`, less that prefix. */
async function* scan(store: Store, kind: string): AsyncGenerator<string[]> {
  const prefix = store.key(`${kind}:`);
  const pattern = `${prefix.replace(/[\\*?[\]]/g, '\\$&')}*`;
  let cursor = '0';
  do {
    const [next, keys] = await store.read((redis) => redis.scan(cursor, 'MATCH', pattern, 'COUNT', SCAN_COUNT));
    if (keys.length > 0) yield keys.map((key) => key.slice(prefix.length));
    cursor = next;
  } while (cursor !== '0');
}

async function* repeatGuards(store: Store, kind: string): AsyncGenerator<StoreRecord> {
  for await (const names of scan(store, kind)) {
    const keys = names.map((name) => `${kind}:${name}`);
    const now = await store.now();
    const found = await store.read((redis) =>
      Promise.all(keys.map((key) => Promise.all([key, redis.get(store.key(key)), redis.pttl(store.key(key))]))),
    );
    for (const [key, value, left] of found) if (value && left > 0) yield { guard: { key, value, until: now + left } };
  }
}

async function* itemRecords(store: Store, ids: string[]): AsyncGenerator<ItemRecord> {
  const items = (await readItems(store, ids)).filter((item) => item !== undefined);
  for await (const batch of inBatches(items, REVISIONS_PER_READ, (item) => item.revision)) {
    const keys = batch.flatMap(({ id, revision }) => Array.from({ length: revision }, (_, n) => `text:${id}:${n + 1}`));
    const texts = await store.read((redis) => redis.mget(keys.map(store.key)));
    for (const item of batch) {
      const revisions = texts
        .splice(0, item.revision)
        .flatMap((json, index) => (json ? { revision: index + 1, ...JSON.parse(json) } : []));
      const wasJustPruned = revisions.length === 0 && !(await readItems(store, [item.id]))[0];
      if (!wasJustPruned) yield { item, revisions };
    }
  }
}

/** Repeat guards come before items, so that the item which one names is always in the backup. */
export async function* storeRecords(store: Store): AsyncGenerator<StoreRecord> {
  for (const table of TABLES) {
    const entries = await store.read((redis) => redis.hgetall(store.key(table)));
    for (const [field, value] of Object.entries(entries)) yield { entry: { table, field, value } };
  }
  for (const kind of REPEAT_GUARDS) yield* repeatGuards(store, kind);
  for await (const ids of scan(store, 'item')) yield* itemRecords(store, ids);
}

export function countAuditRows(store: Store): Promise<number> {
  return store.read((redis) => redis.xlen(store.key('audit')));
}

// Reads a live store for a backup. Items are found by SCAN and not from the state indexes: SCAN returns every key that
// exists throughout, however often its item moves meanwhile.
import { findRevisions, readItems, revisionsOf } from '../items.ts';
import { scanKeys } from '../scan.ts';
import type { Store } from '../store.ts';
import { inBatches } from './batches.ts';
import { fileRecords } from './files.ts';
import { type ItemRecord, REPEAT_GUARDS, type StoreRecord, TABLES } from './records.ts';
import type { Problem } from './restore-items.ts';

const REVISIONS_PER_READ = 100;

async function* repeatGuards(store: Store, kind: string): AsyncGenerator<StoreRecord> {
  for await (const names of scanKeys(store, store.key(`${kind}:`))) {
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
    const found = await findRevisions(store, batch.flatMap(revisionsOf));
    for (const item of batch) {
      const revisions = found
        .splice(0, item.revision)
        .flatMap((one, index) => (one ? { revision: index + 1, ...one } : []));
      const wasJustPruned = revisions.length === 0 && !(await readItems(store, [item.id]))[0];
      if (!wasJustPruned) yield { item, revisions };
    }
  }
}

/** Repeat guards come before items and files after them, so that whatever a record names is always in the backup. */
export async function* storeRecords(store: Store, onDamagedFile: (file: Problem) => void): AsyncGenerator<StoreRecord> {
  for (const table of TABLES) {
    const entries = await store.read((redis) => redis.hgetall(store.key(table)));
    for (const [field, value] of Object.entries(entries)) yield { entry: { table, field, value } };
  }
  for (const kind of REPEAT_GUARDS) yield* repeatGuards(store, kind);
  for await (const ids of scanKeys(store, store.key('item:'))) yield* itemRecords(store, ids);
  yield* fileRecords(store, onDamagedFile);
}

// From format 1 to 2. Format 1's scripts never check the format, so format 2 has keys of its own, and the first step
// puts a value of the wrong type where format 1's shared keys were: a 0.1.0 host that thaws later fails at once.
// Each later script moves some keys and deletes the old ones, so any number of hosts can do this together, and one that
// is killed leaves only the rest to do.
import { canonicalScope } from '../../shared/model/target.ts';
import { inBatches } from '../archive/batches.ts';
import { BATCH_WEIGHT, encodeRecord, type ItemRecord, weightOf } from '../archive/records.ts';
import { parseStored, revisionKey, revisionsOf } from '../items.ts';
import { scanKeys } from '../scan.ts';
import type { Store } from '../store.ts';
import { type OldItem, type OldRecord, upgradeRecord } from './format-1/records.ts';

const REVISIONS_PER_READ = 200;

/** Every script of format 1 that can claim, decide or store uses one of these before its write counts. */
const FENCED = {
  moved: ['audit', 'audit-seals', 'keys', 'pauses', 'gates', 'trust'],
  dropped: ['busy-lanes', 'due', 'owed', 'heartbeats', 'hosts'],
};
const LEFT_IN_PLACE = new RegExp(`^(?:jobs:.*|format|${[...FENCED.moved, ...FENCED.dropped].join('|')})$`);
/** These follow from the items and the live hosts, and are written anew. */
const DERIVED = /^(?:ix|lane|active|holders):/;

async function readOld<Value>(store: Store, names: string[], field: keyof Value): Promise<(Value | undefined)[]> {
  if (names.length === 0) return [];
  const found = await store.read((redis) => redis.mget(names.map((name) => store.root + name)));
  return found.map((json) => parseStored<Value>(json, field));
}

async function* upgradedRecords(store: Store, items: OldItem[]): AsyncGenerator<ItemRecord> {
  const now = await store.now();
  for await (const batch of inBatches(items, REVISIONS_PER_READ, (item) => item.revision)) {
    const names = batch.flatMap(revisionsOf).map(revisionKey);
    const texts = await readOld<Omit<OldRecord['revisions'][number], 'revision'>>(store, names, 'createdAt');
    for (const item of batch) {
      const revisions = texts
        .splice(0, item.revision)
        .flatMap((one, index) => (one ? { ...one, revision: index + 1 } : []));
      yield upgradeRecord({ item, revisions }, now);
    }
  }
}

async function moveItems(store: Store, names: string[]): Promise<void> {
  const items = await readOld<OldItem>(store, names, 'revision');
  const readable = items.filter(
    (item, index): item is OldItem => `item:${item?.id}` === names[index] && !!item?.chatId,
  );
  for await (const records of inBatches(upgradedRecords(store, readable), 2 * BATCH_WEIGHT, weightOf)) {
    await store.evaluate('migrations/002-items', { records: records.map(encodeRecord) });
  }
}

async function respellScopes(store: Store): Promise<void> {
  for (const table of ['trust', 'streaks'].map(store.key)) {
    for (const [scope, value] of Object.entries(await store.read((redis) => redis.hgetall(table)))) {
      const canonical = canonicalScope(scope);
      if (canonical === scope) continue;
      await store.read((redis) => redis.multi().hsetnx(table, canonical, value).hdel(table, scope).exec());
    }
  }
}

export async function migrate(store: Store): Promise<string | undefined> {
  const { root } = store;
  if ((await store.read((redis) => redis.get(`${root}format`))) === '1') {
    // Once the replicas have the fence, no failover can let a 0.1.0 host back in.
    const { alive } = await store.commit<{ alive?: string }>('migrations/002-fence', FENCED);
    return alive && `it is in format 1, and is upgraded once no 0.1.0 host is running. Stop ${alive}`;
  }

  for await (const names of scanKeys(store, root, 'item:*')) await moveItems(store, names);
  // No key of format 1 starts with the "v" of format 2's. Any item that is left could not be read, and moves as it is.
  for await (const names of scanKeys(store, root, '[^v]*')) {
    const others = names.filter((name) => !LEFT_IN_PLACE.test(name));
    const [drop, move] = [others.filter((name) => DERIVED.test(name)), others.filter((name) => !DERIVED.test(name))];
    await store.evaluate('migrations/002-keys', { drop, move });
  }
  await respellScopes(store);
  await store.commit('migrations/002-finish', {});
  return undefined;
}

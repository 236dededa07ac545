// From format 1 to 2. The first step fences off 0.1.0 hosts. Each later script moves some keys and deletes the old
// ones, so any number of hosts can do this together, and one that is killed leaves only the rest to do.
import { STATES } from '../../shared/model/life-cycle.ts';
import { canonicalScope } from '../../shared/model/target.ts';
import { isPlatform } from '../../shared/platforms/platform.ts';
import { inBatches } from '../archive/batches.ts';
import { BATCH_WEIGHT, encodeRecord, type ItemRecord, weightOf } from '../archive/records.ts';
import { parseStored } from '../parse-stored.ts';
import { scanKeys } from '../scan.ts';
import type { Store } from '../store.ts';
import { fenceOldHosts } from './format-1/fence.ts';
import { type OldItem, upgradeRecord } from './format-1/records.ts';

const REVISIONS_PER_READ = 200;
/** A higher revision number is damage, and reading up to it would use up the memory. */
const MOST_REVISIONS = 100_000;

/** These follow from the items and the live hosts, and are written anew. */
const DERIVED = /^(?:ix|lane|active|holders|jobs|poll-lease|notices-turn|cards-busy):/;

function readOld(store: Store, names: string[]): Promise<(string | null)[]> {
  return store.read((redis) => redis.mget(names.map((name) => store.root + name)));
}

function isReadable(item: OldItem | undefined, name: string | undefined): item is OldItem {
  if (!item || `item:${item.id}` !== name || !STATES.includes(item.state)) return false;
  return Number.isInteger(item.revision) && item.revision > 0 && item.revision <= MOST_REVISIONS;
}

/** Nothing for a damaged item, which then keeps its bytes and is set aside. */
function upgradeStored(item: OldItem, texts: (string | null)[], now: number): ItemRecord | undefined {
  if (item.platform !== 'tool' && !isPlatform(item.platform)) return undefined;
  try {
    const revisions = texts.flatMap((json, index) => (json ? { revision: index + 1, ...JSON.parse(json) } : []));
    return revisions.every(({ text }) => typeof text === 'string')
      ? upgradeRecord({ item, revisions }, now)
      : undefined;
  } catch {
    return undefined;
  }
}

async function* upgradedRecords(store: Store, names: string[]): AsyncGenerator<ItemRecord> {
  const [now, found] = await Promise.all([store.now(), readOld(store, names)]);
  const items = found
    .map((json) => parseStored(json, (item: OldItem) => (item.chatId ? item : undefined)))
    .filter((item, index) => isReadable(item, names[index]));
  for await (const batch of inBatches(items, REVISIONS_PER_READ, (item) => item.revision)) {
    const texts = await readOld(
      store,
      batch.flatMap(({ id, revision }) => Array.from({ length: revision }, (_, index) => `text:${id}:${index + 1}`)),
    );
    for (const item of batch) {
      const record = upgradeStored(item, texts.splice(0, item.revision), now);
      if (record) yield record;
    }
  }
}

/** Each batch is prepared while Redis stores the one before it. */
async function moveItems(store: Store): Promise<void> {
  let storing: Promise<unknown> | undefined;
  for await (const names of scanKeys(store, store.root, 'item:*')) {
    for await (const batch of inBatches(upgradedRecords(store, names), 2 * BATCH_WEIGHT, weightOf)) {
      // Each item is parsed by itself, so that one which Lua cannot parse does not fail its batch.
      const records = batch.map((one) => ({ ...encodeRecord(one), id: one.item.id, item: JSON.stringify(one.item) }));
      await storing;
      storing = store.evaluate('migrations/002-items', { records });
      // Its failure is thrown where it is awaited.
      storing.catch(() => {});
    }
  }
  await storing;
}

/** No key of format 1 starts with the "v" of format 2's. Any item that is left could not be read, and moves as it is. */
async function moveOtherKeys(store: Store): Promise<void> {
  for await (const names of scanKeys(store, store.root, '[^v]*')) {
    const drop = names.filter((name) => DERIVED.test(name));
    const move = names.filter((name) => name !== 'format' && !DERIVED.test(name));
    await store.evaluate('migrations/002-keys', { drop, move });
  }
}

/** Format 1 kept a scope as its draft spelt the chat. */
async function respeltScopes(store: Store, table: string) {
  const scopes = await store.read((redis) => redis.hkeys(store.key(table)));
  return scopes.map((from) => ({ table, from, to: canonicalScope(from) })).filter(({ from, to }) => from !== to);
}

export async function migrate(store: Store, format: string): Promise<string | undefined> {
  if (format === '1') {
    const alive = await fenceOldHosts(store);
    return alive && `it is in format 1, and is upgraded once no 0.1.0 host is running. Stop ${alive}`;
  }
  await moveItems(store);
  await moveOtherKeys(store);
  const respelt = [...(await respeltScopes(store, 'trust')), ...(await respeltScopes(store, 'streaks'))];
  await store.commit('migrations/002-finish', { respelt });
  return undefined;
}

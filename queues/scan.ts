import type { Store } from './store.ts';

const SCAN_COUNT = 1000;

/** The keys that start with the prefix and go on as `rest` matches, less that prefix, a batch at a time. */
export async function* scanKeys(store: Store, prefix: string, rest = '*'): AsyncGenerator<string[]> {
  const pattern = prefix.replace(/[\\*?[\]]/g, '\\$&') + rest;
  let cursor = '0';
  do {
    const [next, keys] = await store.read((redis) => redis.scan(cursor, 'MATCH', pattern, 'COUNT', SCAN_COUNT));
    if (keys.length > 0) yield keys.map((key) => key.slice(prefix.length));
    cursor = next;
  } while (cursor !== '0');
}

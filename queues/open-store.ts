import { unavailable } from './connection.ts';
import { formatProblem, STORE_FORMAT } from './format.ts';
import { connectStore, type Store, type StoreOptions } from './store.ts';
import type { StoreAddress } from './store-address.ts';

export interface OpenOptions extends StoreOptions {
  /** Told why the store cannot be upgraded yet. It is tried again when this returns. By default, opening fails. */
  whileBlocked?: (reason: string) => Promise<void>;
  onUpgrade?: () => void;
}

/** By the format that each leads to. A step returns why it cannot start yet, if it cannot. */
const MIGRATIONS: Record<
  number,
  () => Promise<{ migrate(store: Store, format: string): Promise<string | undefined> }>
> = {
  2: () => import('./migrations/002-approval-records.ts'),
};

async function bringToCurrentFormat(store: Store, { whileBlocked, onUpgrade }: OpenOptions): Promise<void> {
  const readFormat = () => store.read((redis) => redis.get(`${store.root}format`));
  for (let format = await readFormat(); Number(format) !== STORE_FORMAT; format = await readFormat()) {
    if (format === null) {
      await store.read((redis) => redis.set(`${store.root}format`, STORE_FORMAT, 'NX'));
      continue;
    }
    const migration = await MIGRATIONS[Math.floor(Number(format)) + 1]?.();
    if (!migration) throw unavailable(formatProblem(format));
    if (!Number.isInteger(Number(format))) onUpgrade?.();
    const blocked = await migration.migrate(store, format).catch(async (error) => {
      // Another host may have finished the same step first.
      if ((await readFormat()) === format) throw error;
    });
    if (blocked && !whileBlocked) throw unavailable(blocked);
    if (blocked) await whileBlocked?.(blocked);
  }
}

export async function openStore(address: StoreAddress, options: OpenOptions = {}): Promise<Store> {
  const store = await connectStore(address, options);
  try {
    await bringToCurrentFormat(store, options);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}

import { statfs } from 'node:fs/promises';
import type { Storage } from '../../shared/fleet.ts';
import { DAY } from '../../shared/limits.ts';
import { serverInfo } from '../server-info.ts';
import type { Store } from '../store.ts';
import { readMaintenance, recordMaintenance, runDaily } from './maintenance.ts';

/** Daily samples, so growth is the average of about a week. */
const SAMPLES = 8;

interface Sample {
  at: number;
  bytes: number;
}

const readSamples = async (store: Store) => (await readMaintenance<Sample[]>(store, 'sizes')) ?? [];
const positive = (field: string | undefined) => Number(field) || undefined;

export function sampleSize(store: Store): Promise<void> {
  return runDaily(store, 'sample-size', async () => {
    const bytes = positive((await serverInfo(store, 'memory')).used_memory);
    if (bytes === undefined) return;
    const samples = [...(await readSamples(store)), { at: await store.now(), bytes }];
    await recordMaintenance(store, 'sizes', samples.slice(-SAMPLES));
  });
}

export function recordBackup(store: Store, startedAt: number): Promise<void> {
  return recordMaintenance(store, 'backup', startedAt);
}

/** Undefined if the server does not report its memory. */
export async function readStorage(store: Store, now: number): Promise<Storage | undefined> {
  const [memory, persistence, [oldest], lastBackupAt, disk] = await Promise.all([
    serverInfo(store, 'memory'),
    serverInfo(store, 'persistence'),
    readSamples(store),
    readMaintenance<number>(store, 'backup'),
    store.folder === undefined ? undefined : statfs(store.folder).catch(() => undefined),
  ]);
  const bytes = positive(memory.used_memory);
  if (bytes === undefined) return undefined;
  const days = oldest ? (now - oldest.at) / DAY : 0;
  return {
    bytes,
    limitBytes: positive(memory.maxmemory) ?? positive(memory.total_system_memory),
    growthBytesPerDay: oldest && days >= 1 ? Math.round((bytes - oldest.bytes) / days) : undefined,
    measuredSince: oldest?.at,
    diskBytes: positive(persistence.aof_current_size),
    freeDiskBytes: disk && disk.bavail * disk.bsize,
    lastBackupAt,
  };
}

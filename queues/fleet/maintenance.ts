import { DAY, HOUR } from '../../shared/limits.ts';
import type { Store } from '../store.ts';

export async function recordMaintenance(store: Store, field: string, value: unknown): Promise<void> {
  await store.run('maintenance/record', { field, value: JSON.stringify(value) });
}

export async function readMaintenance<Value>(store: Store, field: string): Promise<Value | undefined> {
  const json = await store.read((redis) => redis.hget(store.key('maintenance'), field));
  return json === null ? undefined : JSON.parse(json);
}

/** Runs the task on one host of the fleet, once a day. After a failure or a crash it is due again in an hour. */
export async function runDaily(store: Store, task: string, run: () => Promise<void>): Promise<void> {
  const { claimed } = await store.run<{ claimed: boolean }>('maintenance/claim', { task, leaseMs: HOUR });
  if (!claimed) return;
  await run();
  await recordMaintenance(store, `due:${task}`, (await store.now()) + DAY);
}

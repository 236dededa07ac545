// One scheduled job that any host may run. Each renews the schedule with its heartbeat, so losing it loses seconds.
import { sealAudit } from '../../queues/audit/seal.ts';
import { dropUnneededFiles } from '../../queues/files/sweep.ts';
import { sampleSize } from '../../queues/fleet/storage.ts';
import { KEEP_FEW, QUEUES } from '../../queues/jobs.ts';
import type { Store } from '../../queues/store.ts';
import { visitDueItems, wakePendingWork } from '../../queues/sweep.ts';
import { clip, plural } from '../../shared/describe.ts';
import { abortableSleep } from '../abortable-sleep.ts';
import { type StartRole, troubleReporter, type WorkerContext } from '../role.ts';
import { applyRetention } from './retention.ts';

/** Each task runs even if another has failed. */
export async function reconcile(store: Store): Promise<void> {
  const failures: unknown[] = [];
  for (const task of [visitDueItems, wakePendingWork, sealAudit, dropUnneededFiles])
    await task(store).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

async function reportMalformedItems({ store, host }: WorkerContext): Promise<void> {
  const ids = await store.read((redis) => redis.smembers(store.key('malformed')));
  const fix = 'Repair each in Redis, or delete it and import it from a backup.';
  const message = `${plural(ids.length, 'stored item')} cannot be read, and will not be sent: ${clip(ids.sort().join(', '), 200)}. ${fix}`;
  host.notice('malformed', ids.length > 0 ? { message } : undefined);
}

export const startReconciler: StartRole = async (context) => {
  const { store, log } = context;
  const reportTrouble = troubleReporter(log, 'reconciling was interrupted');
  const queue = await store.jobs.queue(QUEUES.reconcile);
  const template = { name: 'reconcile', data: { kind: 'reconcile' }, opts: KEEP_FEW };
  const renew = () =>
    Promise.all([
      queue.upsertJobScheduler('reconcile', { every: store.windows.reconcileMs }, template),
      reportMalformedItems(context),
    ]).catch(reportTrouble);

  const consumer = await store.jobs.consume(
    QUEUES.reconcile,
    1,
    async () => void (await reconcile(store)),
    reportTrouble,
  );
  await renew();
  const timer = setInterval(renew, store.windows.heartbeatMs);

  const stopping = new AbortController();
  const { signal } = stopping;
  async function repeat(everyMs: number, task: () => Promise<unknown>, report = reportTrouble) {
    for (;;) {
      await abortableSleep(everyMs, signal);
      if (signal.aborted) return;
      await task().catch((error) => signal.aborted || report(error));
    }
  }
  const loops = [
    // A scheduled post cannot wait for the next job.
    repeat(store.windows.dueCheckMs, () => visitDueItems(store)),
    // Outside the job, since a long prune would hold up every deadline.
    repeat(
      store.windows.heartbeatMs,
      () => applyRetention(context, signal),
      troubleReporter(log, 'pruning was interrupted'),
    ),
    repeat(store.windows.heartbeatMs, () => sampleSize(store)),
  ];

  return {
    async stop() {
      clearInterval(timer);
      stopping.abort();
      await Promise.all([consumer.close(), ...loops]);
    },
  };
};

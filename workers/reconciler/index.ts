// One scheduled job that any host may run. Each renews the schedule with its heartbeat, so losing it loses seconds.
import { sealAudit } from '../../queues/audit/seal.ts';
import { KEEP_FEW, QUEUES } from '../../queues/jobs.ts';
import type { Store } from '../../queues/store.ts';
import { visitDueItems, wakeOwedWork } from '../../queues/sweep.ts';
import { type StartRole, troubleReporter } from '../role.ts';

export async function reconcile(store: Store): Promise<void> {
  await visitDueItems(store);
  await wakeOwedWork(store);
  await sealAudit(store);
}

export const startReconciler: StartRole = async ({ store, log }) => {
  const reportTrouble = troubleReporter(log, 'reconciling was interrupted');
  const queue = await store.jobs.queue(QUEUES.reconcile);
  const template = { name: 'reconcile', data: { kind: 'reconcile' }, opts: KEEP_FEW };
  const renew = () =>
    queue.upsertJobScheduler('reconcile', { every: store.windows.reconcileMs }, template).catch(reportTrouble);

  const consumer = await store.jobs.consume(
    QUEUES.reconcile,
    1,
    async () => void (await reconcile(store)),
    reportTrouble,
  );
  await renew();
  const timer = setInterval(renew, store.windows.heartbeatMs);

  return {
    stop() {
      clearInterval(timer);
      return consumer.close();
    },
  };
};

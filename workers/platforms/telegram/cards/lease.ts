import { randomUUID } from 'node:crypto';
import { releaseLease, takeLease } from '../../../../queues/lease.ts';
import { fenceOldPoller } from '../../../../queues/migrations/format-1/fence.ts';
import type { Store } from '../../../../queues/store.ts';
import { abortableSleep } from '../../../abortable-sleep.ts';
import type { Listener } from '../../../cards/messenger.ts';

/** The abort reason when the work is told to end while the lease is still held. */
export const LEAVING = 'leaving';

/**
 * Runs `work` whenever this process holds the account's lease, and aborts it when that is in doubt. A dead holder is
 * replaced within `hostLiveMs`: its lease lasts two thirds of that, and the others ask five times in each lease.
 */
export function whileLeased(store: Store, account: string, work: (lost: AbortSignal) => Promise<void>): Listener {
  const lease = { name: `poll:${account}`, holder: randomUUID() };
  const leaseMs = Math.floor((store.windows.hostLiveMs * 2) / 3);
  let running: { lost: AbortController; ended: Promise<void> } | undefined;
  let interrupted = new AbortController();
  let stopped = false;

  async function stopWork(reason?: typeof LEAVING) {
    running?.lost.abort(reason);
    await running?.ended;
    running = undefined;
  }

  async function renewUntilStopped() {
    // If the store cannot be reached just now, the next start does it.
    await fenceOldPoller(store, account).catch(() => {});
    while (!stopped) {
      interrupted = new AbortController();
      const held = await takeLease(store, lease, leaseMs).catch(() => false);
      if (!held) await stopWork();
      else if (!running && !stopped) {
        const lost = new AbortController();
        running = { lost, ended: work(lost.signal) };
      }
      await abortableSleep(leaseMs / 5, interrupted.signal);
    }
    await stopWork(LEAVING);
    // If the store cannot be told, the lease runs out by itself.
    await releaseLease(store, lease).catch(() => {});
  }

  const renewing = renewUntilStopped();
  return {
    retryLease: () => void (running || interrupted.abort()),
    stop() {
      stopped = true;
      interrupted.abort();
      return renewing;
    },
  };
}

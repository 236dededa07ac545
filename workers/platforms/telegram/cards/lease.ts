import { randomUUID } from 'node:crypto';
import { releaseLease, takeLease } from '../../../../queues/cards/lease.ts';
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
  const holder = randomUUID();
  const leaseMs = Math.floor((store.windows.hostLiveMs * 2) / 3);
  let term: { lost: AbortController; ended: Promise<void> } | undefined;
  let nudged = new AbortController();
  let stopped = false;

  async function endTerm(reason?: typeof LEAVING) {
    term?.lost.abort(reason);
    await term?.ended;
    term = undefined;
  }

  async function keep() {
    while (!stopped) {
      nudged = new AbortController();
      const held = await takeLease(store, account, holder, leaseMs).catch(() => false);
      if (!held) await endTerm();
      else if (!term && !stopped) {
        const lost = new AbortController();
        term = { lost, ended: work(lost.signal) };
      }
      await abortableSleep(leaseMs / 5, nudged.signal);
    }
    await endTerm(LEAVING);
    // If the store cannot be told, the lease runs out by itself.
    await releaseLease(store, account, holder).catch(() => {});
  }

  const kept = keep();
  return {
    nudge: () => void (term || nudged.abort()),
    stop() {
      stopped = true;
      nudged.abort();
      return kept;
    },
  };
}

import type { Store } from './store.ts';

/** Small enough that no script keeps Redis from other work for long. */
const BATCH = 100;
const MAX_DUE_BATCHES = 50;
/** A long backlog already has its jobs, so its markers are looked over a little at a time. */
const MAX_MARKERS = 200;

/** Expires, reminds, releases silent reviews, resolves silent claims and queues redeliveries. Returns how many items. */
export async function visitDueItems(store: Store): Promise<number> {
  let total = 0;
  for (let batch = 0; batch < MAX_DUE_BATCHES; batch++) {
    const { visited } = await store.run<{ visited: number }>('sweep', { limit: BATCH });
    total += visited;
    if (visited < BATCH) break;
  }
  return total;
}

export async function wakePendingWork(store: Store): Promise<void> {
  await store.run('wake-pending', { limit: MAX_MARKERS });
}

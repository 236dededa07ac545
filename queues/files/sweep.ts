import type { Store } from '../store.ts';

/** Small enough that no script keeps Redis from other work for long. */
const BATCH = 20;
const MAX_BATCHES = 50;

export async function dropUnneededFiles(store: Store): Promise<void> {
  for (let batch = 0; batch < MAX_BATCHES; batch++) {
    const { more } = await store.run<{ more: boolean }>('files/sweep', { limit: BATCH });
    if (!more) return;
  }
}

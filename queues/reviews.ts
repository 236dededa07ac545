import type { Review } from '../shared/item.ts';
import { readItem, readRevision, type StoredItem } from './items.ts';
import type { Store } from './store.ts';

/** The draft to review, unless it has moved on. */
export async function readForReview(store: Store, id: string) {
  const item = await readItem(store, id);
  return item?.state === 'awaiting_review' ? { item, text: (await readRevision(store, item)).text } : undefined;
}

export async function recordReview(
  store: Store,
  { id, revision }: StoredItem,
  verdict: Review['verdict'],
  reasons: string,
) {
  await store.run('review', { id, revision, verdict, reasons: reasons.toWellFormed() || undefined });
}

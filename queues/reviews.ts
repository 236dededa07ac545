import { HOUR } from '../shared/limits.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item, Review } from '../shared/model/item.ts';
import { previewOf } from '../shared/model/revision.ts';
import { readItem, readRevision } from './items.ts';
import type { Store } from './store.ts';

interface ReviewTurn {
  /** Ids that have been counted against the hourly limit. */
  toReview?: string[];
  /** Ids that the limit leaves no room for. */
  overLimit?: string[];
}

/** At most `size` of a personality's drafts to review. The turn is empty if none waits, or the personality is paused. */
export function takeReviewTurn(store: Store, personality: string, size: number, perHour: number): Promise<ReviewTurn> {
  return store.run('review-turn', { personality, size, perHour, hourMs: HOUR });
}

/** The draft to review, unless it is no longer awaiting review. */
export async function readForReview(store: Store, id: string) {
  const item = await readItem(store, id);
  if (item?.state !== 'awaiting_review') return undefined;
  const revision = await readRevision(store, item);
  const { context } = item.revision > 1 ? await readRevision(store, { ...item, revision: 1 }) : revision;
  const { text, format } = revision.source;
  return { item: flatten(item), text, parts: format && previewOf(revision), context };
}

export async function recordReview(store: Store, { id, revision }: Item, verdict: Review['verdict'], reasons: string) {
  await store.run('review', { id, revision, verdict, reasons: reasons.toWellFormed() || undefined });
}

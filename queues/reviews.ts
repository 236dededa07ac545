import { HOUR } from '../shared/limits.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item, Review } from '../shared/model/item.ts';
import { previewOf } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { isGroupId, readGroup } from './groups.ts';
import { findRevisions, readItem } from './items.ts';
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

/**
 * The draft to review, unless it is no longer awaiting review. A group's id stands for all of its new items. There is no
 * `text` if the store has lost it.
 */
export async function readForReview(store: Store, id: string) {
  const members = isGroupId(id)
    ? (await readGroup(store, id)).filter(({ revision }) => revision === 1)
    : [await readItem(store, id)];
  const waiting = members.filter((member): member is StoredItem => member?.state === 'awaiting_review');
  // An email has all that the others have, and its subject and recipients too.
  const item = waiting.find(({ content }) => content.subject ?? content.cc ?? content.bcc) ?? waiting[0];
  if (!item) return undefined;
  const group = [item, ...waiting.filter((other) => other !== item)].map(flatten) as [Item, ...Item[]];
  // A group's members have one new text, but each post that they amend may have had a text of its own.
  const revisions = await findRevisions(store, group[0].amends ? group : [item]);
  for (const [index, { amends }] of group.entries()) if (amends) amends.text = revisions[index]?.replaces;
  const [[first, ...others], [revision]] = [group, revisions];
  const parts = revision?.source.format && previewOf(revision);
  return { item: first, others, text: revision?.source.text, parts, context: revision?.context };
}

export async function recordReview(store: Store, { id, revision }: Item, verdict: Review['verdict'], reasons: string) {
  await store.run('review', { id, revision, verdict, reasons: reasons.toWellFormed() || undefined });
}

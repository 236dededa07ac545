import type { Address } from '../platforms/platform.ts';
import type { PartRef } from './outcome.ts';
import { partsOf, type StoredRevision } from './revision.ts';
import type { StoredItem } from './stored-item.ts';

/** One part of a revision, which fits in one message, and where it goes. */
export interface Post extends PartRef, Address {
  text: string;
}

declare const approved: unique symbol;

/** A post whose attempt the store has opened against a live approval. Only `begin` in queues/ledger.ts makes one. */
export type ApprovedPost = Post & { readonly [approved]: true };

/** Nothing, unless the item is a post and the revision has the parts that the item counts on. */
export function postOf(item: StoredItem, revision: StoredRevision, part: number): Post | undefined {
  const { action } = item;
  const parts = partsOf(revision);
  const text = parts[part - 1];
  if (action.kind !== 'post' || parts.length !== item.content.parts || text === undefined) return undefined;
  const { subject } = revision.source;
  return {
    itemId: item.id,
    revision: item.revision,
    part,
    chatId: action.chat,
    threadId: action.thread,
    subject,
    text,
  };
}

import { FACTS } from '../platforms/facts.ts';
import type { Address } from '../platforms/platform-facts.ts';
import type { Change } from './amendment.ts';
import type { PartRef } from './outcome.ts';
import type { Part } from './part.ts';
import { partsOf, type StoredRevision } from './revision.ts';
import type { Source } from './source.ts';
import type { StoredItem } from './stored-item.ts';

/** One part of a revision, which is one visible call, and where it goes. */
export interface Post
  extends PartRef,
    Address,
    Part,
    Pick<Source, 'replyTo' | 'cc' | 'bcc' | 'replyAddress' | 'linkPreview' | 'mentions'> {
  /** Set when the call changes a message that is already there. */
  change?: Change | undefined;
}

declare const approved: unique symbol;

/** A post whose attempt the store has opened against a live approval. Only `begin` in queues/ledger.ts makes one. */
export type ApprovedPost = Post & { readonly [approved]: true; attempt: number };

/** What each of a revision's calls carries. */
function callsOf(revision: StoredRevision): (Part & Pick<Post, 'change'>)[] {
  const parts = partsOf(revision);
  const textOf = (change: Change) => (change.kind === 'edit' && change.part ? parts[change.part - 1] : undefined);
  return revision.changes?.map((change) => ({ text: '', ...textOf(change), change })) ?? parts;
}

/** Nothing, unless the item is a post and the revision has the parts that the item counts on. */
export function postOf(item: StoredItem, revision: StoredRevision, part: number): Post | undefined {
  const { action } = item;
  const parts = callsOf(revision);
  const content = parts[part - 1];
  if (action.kind !== 'post' || parts.length !== item.content.parts || !content) return undefined;
  const { subject, replyTo, cc, bcc, replyAddress, linkPreview, mentions } = revision.source;
  const where = { itemId: item.id, revision: item.revision, part, chatId: action.chat, threadId: action.thread };
  // Only the first part quotes a parent, but every part must go into a parent's thread.
  const answers = part === 1 || FACTS[action.platform].replies.go === 'under the parent';
  return {
    ...where,
    ...content,
    subject,
    cc,
    bcc,
    replyAddress,
    linkPreview,
    mentions,
    replyTo: answers ? replyTo : undefined,
  };
}

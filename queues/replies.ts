// Finds the message that a draft's `inReplyTo` names, and refuses one that the post could not answer.
import { OutboxError } from '../shared/errors.ts';
import { DAY } from '../shared/limits.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Parent } from '../shared/model/source.ts';
import type { PostAction, StoredItem } from '../shared/model/stored-item.ts';
import { FACTS } from '../shared/platforms/facts.ts';
import { readItem } from './items.ts';
import type { Store } from './store.ts';

const chatOf = ({ canonicalChat, chat }: PostAction) => canonicalChat ?? chat;

/** Why a post to `to` cannot answer this item, in words that follow its id. */
function placeProblem(to: PostAction, parent: StoredItem, messageId: string): string | undefined {
  const { action: from, content } = parent;
  const { label, replies } = FACTS[to.platform];
  if (from.kind !== 'post' || from.platform !== to.platform) return `is not a post on ${label}`;
  if (replies.go === 'anywhere') return undefined;
  if (chatOf(from) !== chatOf(to)) return `went to ${from.chat}, and a reply must go to the same chat`;
  // In a private chat, each bot has its own conversation and its own message ids.
  if (from.bot !== to.bot) return `was sent by the bot ${from.bot}, which must also send the reply`;
  const opensThread = replies.go === 'under the parent';
  // The thread of a parent that is itself a reply is looked up before the post is sent.
  if (opensThread && (!to.thread || (content.replyTo && !from.thread))) return undefined;
  const thread = from.thread ?? (opensThread ? messageId : undefined);
  if (thread === to.thread) return undefined;
  return thread ? `is in the thread ${thread}, so give that thread` : 'is in no thread, so leave the thread out';
}

export async function resolveReply(
  store: Store,
  { personality, action }: { personality: string; action: PostAction },
  inReplyTo: string,
): Promise<Parent> {
  const { parentOf, withinMs } = FACTS[action.platform].replies;
  if (!/^obx_[\w-]+$/.test(inReplyTo)) return parentOf(inReplyTo);
  const refusal = (why: string) => new OutboxError('INVALID_INPUT', `inReplyTo: ${inReplyTo} ${why}.`);

  const parent = await readItem(store, inReplyTo);
  // Another personality's item is answered like one that does not exist.
  if (parent?.personality !== personality) throw refusal(`is not one of ${personality}'s items`);
  if (parent.state !== 'sent') throw refusal(`is ${parent.state}, and only a sent post can be answered`);
  const { receipt: { messageId } = {}, sentAt = 0, amends, amended } = flatten(parent);
  if (amends) throw refusal(`is a ${amends.kind} of ${amends.id}, and no post of its own`);
  if (amended?.kind === 'deletion') throw refusal(`was unsent, by ${amended.id}`);
  if (!messageId) throw refusal("has no receipt, so give the platform's own id of the message");
  const problem = placeProblem(action, parent, messageId);
  if (problem) throw refusal(problem);
  if (withinMs && (await store.now()) - sentAt > withinMs) {
    throw refusal(`is over ${withinMs / DAY} days old, and would not be quoted`);
  }
  return { ...parentOf(messageId, parent.content.replyTo), itemId: parent.id };
}

// Works out which messages an amendment changes, and how, from the original's ledger.
import { plural } from './describe.ts';
import { OutboxError } from './errors.ts';
import { HOUR } from './limits.ts';
import type { Change } from './model/amendment.ts';
import type { Part } from './model/part.ts';
import type { StoredItem } from './model/stored-item.ts';
import type { Warning } from './model/warning.ts';
import { FACTS } from './platforms/facts.ts';
import type { Platform } from './platforms/platform.ts';
import { ALREADY_DELETED } from './platforms/platform-facts.ts';

/** One call of the original that is known to have posted. A part that was posted twice has two. */
interface Copy {
  messageIds: string[];
  fileIds: string[];
  postedAt: number;
}

/** A part of the original, and what is left of it in the chat. */
export interface PostedPart extends Part {
  copies: Copy[];
}

export interface Posted {
  id: string;
  platform: Platform;
  parts: PostedPart[];
}

export function cannotAmend(id: string, why: string): OutboxError {
  return new OutboxError('CONFLICT', `${id} ${why}. Nothing was queued.`);
}

/** The ids of the messages and files that these changes delete. */
export function idsDeletedBy(changes: Change[]): string[] {
  return changes.flatMap((change) =>
    change.kind === 'edit' ? [] : 'fileId' in change ? change.fileId : change.messageId,
  );
}

export function postedParts(original: StoredItem, parts: Part[], deleted: Set<string>): PostedPart[] {
  const isLeft = (id: string) => id !== ALREADY_DELETED && !deleted.has(id);
  const sent = (original.attempts ?? []).filter((one) => one.revision === original.revision && one.outcome === 'sent');
  if (sent.length === 0 || sent.some(({ part }) => !sent.some((one) => one.part === part && one.receipt))) {
    const why = 'it was imported, or a person recorded that it arrived';
    throw cannotAmend(original.id, `lacks a receipt (${why}), so its messages cannot be found. Change it in the chat`);
  }
  return parts.map((content, index) => {
    const copies = new Map<string, Copy>();
    for (const { part, receipt, prepared, startedAt } of sent) {
      if (part !== index + 1 || !receipt) continue;
      const messageIds = (receipt.messageIds ?? [receipt.messageId]).filter(isLeft);
      const fileIds = (prepared?.uploads ?? []).filter(isLeft);
      if (messageIds.length > 0) copies.set(receipt.messageId, { messageIds, fileIds, postedAt: startedAt });
    }
    return { ...content, copies: [...copies.values()] };
  });
}

/** An attempt that nothing settled may have posted a message that has no receipt. A replay posts no second one. */
export function strayCopyWarnings({ attempts = [] }: StoredItem): Warning[] {
  const mayHaveStrayed = attempts.some(
    ({ outcome, receipt }, index) =>
      (outcome === 'unknown' || (outcome === 'sent' && !receipt)) && attempts[index + 1]?.resend !== 'replay',
  );
  const message = 'An attempt at the original was never confirmed. If it left a message in the chat, that one stays.';
  return mayHaveStrayed ? [{ code: 'stray-copy', message }] : [];
}

function deletions({ id, platform }: Posted, parts: PostedPart[], now: number, advice: string): Change[] {
  const { label, amendments: { deleteWithinMs = Number.POSITIVE_INFINITY } = {} } = FACTS[platform];
  const copies = parts.flatMap((part) => part.copies);
  if (copies.some(({ postedAt }) => now >= postedAt + deleteWithinMs)) {
    const age = `${deleteWithinMs / HOUR} hours`;
    throw cannotAmend(id, `is over ${age} old, and ${label} lets a bot delete a message only for ${age}. ${advice}`);
  }
  return copies.flatMap(({ messageIds, fileIds }) =>
    messageIds.flatMap((messageId): Change[] => [
      ...fileIds.map((fileId) => ({ kind: 'delete-file', messageId, fileId }) as const),
      { kind: 'delete', messageId },
    ]),
  );
}

export function planDeletion(posted: Posted, now: number): Change[] {
  const changes = deletions(posted, posted.parts, now, 'Correct it instead, or delete it in the chat');
  if (changes.length === 0) throw cannotAmend(posted.id, 'has no message left in the chat');
  return changes;
}

/**
 * The new parts take the places of the old in order: the text messages, and then the caption of the first files. Text
 * messages that are left over are deleted, and a caption that is left over is cleared. Files stay as they are.
 */
export function planCorrection(posted: Posted, parts: Part[], now: number): Change[] {
  const { label, amendments } = FACTS[posted.platform];
  const captions = amendments?.captions;
  const left = posted.parts.filter(({ copies }) => copies.length > 0);
  const texts = left.filter(({ files }) => !files);
  const withFiles = left.find(({ files }) => files);
  if (withFiles && !captions && (withFiles.text || texts.length === 0)) {
    throw cannotAmend(
      posted.id,
      `shares files, whose caption cannot be corrected on ${label}. Unsend it and post anew`,
    );
  }

  const room = texts.length + (withFiles && captions ? 1 : 0);
  const tooLong = (why: string) =>
    new OutboxError('INVALID_INPUT', `A correction cannot add a message, and ${why}. Shorten it, or post anew.`);
  if (parts.length > room) {
    const limit = `${posted.id} has ${room}, of at most ${FACTS[posted.platform].maxLength} characters`;
    throw tooLong(`this one needs ${plural(parts.length, `${label} message`)}, while ${limit}`);
  }
  const caption = parts[texts.length];
  const captionLength = FACTS[posted.platform].lengthOf(caption?.text ?? '');
  if (captions && captionLength > captions.maxLength) {
    throw tooLong(`its caption would have ${captionLength} characters, while ${label} takes ${captions.maxLength}`);
  }

  const edits = texts
    .slice(0, parts.length)
    .flatMap(({ copies }, index) =>
      copies.flatMap(({ messageIds }) =>
        messageIds.map((messageId): Change => ({ kind: 'edit', messageId, part: index + 1 })),
      ),
    );
  const captioned = withFiles && captions ? withFiles.copies : [];
  const captionEdits = captioned.map(({ messageIds }): Change => {
    const messageId = messageIds.at(captions?.indexInAlbum?.(withFiles?.files ?? []) ?? 0) as string;
    return { kind: 'edit', messageId, part: caption && parts.length, isCaption: true };
  });
  const advice = `Give a correction that fills all ${texts.length} of its messages`;
  return [...edits, ...captionEdits, ...deletions(posted, texts.slice(parts.length), now, advice)];
}

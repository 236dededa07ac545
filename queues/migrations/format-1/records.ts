// Format 1's items and revisions, as its store and its backups hold them, and what each becomes.
import type { Attempt, Item } from '../../../shared/model/item.ts';
import { FINISHED_STATES, WAITING_STATES } from '../../../shared/model/life-cycle.ts';
import { cutsOf, repeatKeyOf } from '../../../shared/model/revision.ts';
import { type Delivery, type StoredItem, unlessEmpty, type Waiting } from '../../../shared/model/stored-item.ts';
import { canonicalScope, postAction } from '../../../shared/model/target.ts';
import type { ItemRecord, TableEntry } from '../../archive/records.ts';
import { splitAsFormat1 } from './split.ts';

/** The API's flat item, with the fields that only the scripts read. */
export interface OldItem extends Item {
  order: string;
  attempts?: (Attempt & { token?: string })[];
  auditIds?: string[];
  claim?: Delivery['claim'];
  place?: string;
  boundRoutes?: string[];
  publisherRoutes?: Record<string, string>;
  cardBot?: string;
  carded?: boolean;
  waitingSince?: number;
  reminders?: number;
  awaitsPerson?: boolean;
  lateFailure?: string;
}

export interface OldRecord {
  item: OldItem;
  revisions: { revision: number; text: string; contentHash: string; author: string; createdAt: number }[];
}

function waitingOf(old: OldItem): Waiting | undefined {
  const { hold, changeRequest, voidReason, reminders, expiresAt } = old;
  const waits = WAITING_STATES.includes(old.state) || (old.state === 'failed' && expiresAt !== undefined);
  if (!waits && !unlessEmpty({ hold, changeRequest, voidReason })) return undefined;
  const since = old.waitingSince ?? old.updatedAt;
  return { since, expiresAt: expiresAt ?? old.updatedAt, reminders, hold, changeRequest, voidReason };
}

function deliveryOf(old: OldItem, now: number): Delivery | undefined {
  const { state, claim, claimedAt, obligationId, failureReason } = old;
  const inDoubt = state === 'unconfirmed' || (state === 'sending' && old.resend !== undefined);
  const open = inDoubt || state === 'approved' || state === 'sending';
  if (!open) {
    const isToolError = old.kind === 'tool_call' && state === 'sent';
    const sentAt = old.sentAt === old.updatedAt ? undefined : old.sentAt;
    const ended = { claimedAt, obligationId, sentAt, stopReason: isToolError ? undefined : failureReason };
    return state === 'failed' || old.attempts ? ended : unlessEmpty(ended);
  }
  const waitsForPerson = old.restored
    ? 'it was restored, so the rest waits for a person'
    : old.awaitsPerson && old.delayReason;
  // A redelivery that was queued starts its ten minutes again, since a person may not have been told.
  const resend = old.resend === 'redelivery' && !claim ? undefined : old.resend;
  return {
    position: old.place,
    claim,
    claimedAt,
    obligationId,
    redelivery: claim && old.cardBot ? 'told' : 'untold',
    doubt: inDoubt ? { since: now, cause: failureReason ?? 'no answer came', resend } : undefined,
    delayReason: old.delayReason,
    stopReason: old.lateFailure ?? (waitsForPerson || undefined),
  };
}

function approvalOf(old: OldItem, delivery: Delivery | undefined): StoredItem['approval'] {
  if (old.approvedBy === undefined) return undefined;
  const record = { by: old.approvedBy, at: old.approvedAt ?? old.updatedAt };
  const isLive = delivery?.redelivery && !delivery.stopReason && old.approvedRevision === old.revision && old.expiresAt;
  const routes = old.boundRoutes ?? (old.routeVersion ? [old.routeVersion] : undefined);
  return isLive ? { ...record, hash: old.contentHash, expiresAt: old.expiresAt, routes } : record;
}

export function upgradeRecord({ item: old, revisions: oldRevisions }: OldRecord, now: number): ItemRecord {
  const { platform, subject, note, uncertainty, dataClass, eventId, originSessionKey, runId } = old;
  const sender: Pick<StoredItem, 'personality' | 'action'> = {
    personality: old.personalityId,
    action:
      platform === 'tool'
        ? { kind: 'tool', tool: old.chatId }
        : postAction({ bot: old.botKey, platform, chat: old.chatId, thread: old.threadId }),
  };
  // What Ethos sent in one piece has one part, however long it is.
  const isSplit = old.parts > 1 || !FINISHED_STATES.includes(old.state);
  const revisions = oldRevisions.map(({ revision, text, contentHash, author, createdAt }) => ({
    revision,
    source: { text, subject },
    cuts: isSplit && revision === old.revision ? cutsOf(splitAsFormat1(text, platform)) : undefined,
    hash: contentHash,
    author: author === 'agent' ? undefined : author,
    createdAt,
  }));
  const current = revisions.find(({ revision }) => revision === old.revision);
  const repeatKey = current && repeatKeyOf(sender, current);
  const delivery = deliveryOf(old, now);
  const item: StoredItem = {
    id: old.id,
    personality: sender.personality,
    action: sender.action,
    state: old.state,
    round: old.round,
    revision: old.revision,
    order: old.order,
    updatedAt: old.updatedAt,
    content: {
      hash: old.contentHash,
      repeatKey: repeatKey === old.contentHash ? undefined : repeatKey,
      parts: current?.cuts ? current.cuts.length + 1 : old.parts,
      subject,
      warnings: old.warnings,
      edited: current?.author ? true : undefined,
    },
    gate: {
      rule: old.rule,
      destinationClass: old.destinationClass === 'third-party' ? undefined : old.destinationClass,
      route: old.routeVersion,
      objectedRoutes: old.publisherRoutes,
      reviewer: old.approverPersonality,
      owner: old.owner,
    },
    agent: unlessEmpty({ note, uncertainty, dataClass, eventId, originSessionKey, runId }),
    deadline: old.deadline,
    review: old.review,
    waiting: waitingOf(old),
    approval: approvalOf(old, delivery),
    delivery,
    attempts: old.attempts,
    partsSent: old.partsSent,
    decidedBy: old.decidedBy,
    rejectionReason: old.rejectionReason,
    restored: old.restored,
    card: old.cardBot ? { bot: old.cardBot, due: old.carded } : undefined,
    auditIds: old.auditIds,
  };
  return { item, revisions };
}

/** Format 1 kept a trusted scope as its draft spelt the chat. */
export function upgradeEntry(entry: TableEntry): TableEntry {
  return entry.table === 'trust' ? { ...entry, field: canonicalScope(entry.field) } : entry;
}

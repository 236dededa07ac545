// Ethos's tables have no constraints beyond their column types, so every row is checked on its way in.
import { z } from 'zod';
import type { Incoming } from '../../queues/archive/restore-items.ts';
import { checkAddress, checkText, renderPlain } from '../../shared/draft.ts';
import { messageOf } from '../../shared/errors.ts';
import { reviewSchema } from '../../shared/model/item.ts';
import { newRevision, type Rendered } from '../../shared/model/revision.ts';
import { unlessEmpty } from '../../shared/model/stored-item.ts';
import { postAction } from '../../shared/model/target.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';

/** Ethos's nine states. */
const OPEN = ['awaiting_review', 'awaiting_approval', 'approved', 'sending', 'unconfirmed', 'failed'] as const;
const CLOSED = ['sent', 'rejected', 'expired'] as const;
const MAX_REVISIONS = 1000;
/** The store's JSON keeps 14 digits. */
const time = z.int().min(0).lt(1e13);
const text = z.string().optional();

const itemRowSchema = z.object({
  id: z.string().regex(/^obx_[0-9a-f]{16}$/, 'expected obx_ and 16 hex digits'),
  personalityId: z.string(),
  botKey: z.string(),
  platform: z.enum(PLATFORMS),
  chatId: z.string(),
  threadId: text,
  revision: z.int().min(1).max(MAX_REVISIONS),
  contentHash: z.string(),
  state: z.enum([...OPEN, ...CLOSED]),
  createdAt: time,
  updatedAt: time,
  approverPersonality: text,
  reviewVerdict: reviewSchema.shape.verdict.optional(),
  reviewReasons: text,
  reviewRevision: z.int().optional(),
  reviewedAt: time.optional(),
  approvedBy: text,
  approvedAt: time.optional(),
  claimedAt: time.optional(),
  sentAt: time.optional(),
  obligationId: text,
  failureReason: text,
  rejectionReason: text,
  originSessionKey: text,
});

type ItemRow = z.infer<typeof itemRowSchema>;

/** Each column under its name in camel case. A null is left out. */
export const ITEM_COLUMNS = itemRowSchema
  .keyof()
  .options.map((field) => `${field.replace(/[A-Z]/g, '_$&')} AS ${field}`)
  .join();

type Inspection = Rendered & { damage?: string };

/** What the gate would have said of the draft. A target that it refuses may still be one that Ethos posted to. */
function inspect(row: ItemRow, text: string): Inspection {
  let inspection: Inspection;
  try {
    checkText({ text });
    inspection = renderPlain({ text }, row.platform);
  } catch (error) {
    inspection = { damage: messageOf(error) };
  }
  try {
    checkAddress({ platform: row.platform, target: row.chatId, thread: row.threadId });
    return inspection;
  } catch (error) {
    const warning = { code: 'target', message: `This destination cannot be posted to from here. ${messageOf(error)}` };
    return { ...inspection, warnings: [warning, ...(inspection.warnings ?? [])] };
  }
}

/** The item in our shape, or why the row cannot be one. */
export function incomingOf(columns: object, revisions: Incoming['revisions']): Incoming | string {
  const parsed = itemRowSchema.safeParse(
    Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== null)),
  );
  if (!parsed.success)
    return parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');

  const row = parsed.data;
  const current = revisions.find(({ revision }) => revision === row.revision);
  const source = current?.source ?? { text: '' };
  // Ethos sends each post in one piece.
  const { cuts, warnings, damage } = CLOSED.some((state) => state === row.state) ? {} : inspect(row, source.text);
  const sender = {
    personality: row.personalityId,
    action: postAction({ bot: row.botKey, platform: row.platform, chat: row.chatId, thread: row.threadId }),
  };
  const { claimedAt, sentAt, obligationId, failureReason: stopReason } = row;
  const doubt = row.state === 'unconfirmed' && stopReason ? { since: row.updatedAt, cause: stopReason } : undefined;
  const item: Incoming['item'] = {
    ...sender,
    id: row.id,
    state: row.state,
    // Coming in starts a round. A card that Ethos sent counts only in round 1, so only if it was still asking.
    round: row.state === 'awaiting_approval' ? 0 : 1,
    revision: row.revision,
    order: String(row.createdAt * 1000),
    updatedAt: row.updatedAt,
    content: {
      ...newRevision(sender, source, { cuts, warnings: warnings?.length ? warnings : undefined }).content,
      hash: row.contentHash,
    },
    // Ethos stores only gated posts.
    gate: { rule: 'gated', reviewer: row.approverPersonality },
    agent: unlessEmpty({ originSessionKey: row.originSessionKey }),
    review: row.reviewVerdict && {
      verdict: row.reviewVerdict,
      reasons: row.reviewReasons,
      revision: row.reviewRevision ?? row.revision,
      reviewedAt: row.reviewedAt ?? row.updatedAt,
    },
    approval: row.approvedBy ? { by: row.approvedBy, at: row.approvedAt ?? row.updatedAt } : undefined,
    delivery: unlessEmpty({ claimedAt, sentAt, obligationId, doubt, stopReason: doubt ? undefined : stopReason }),
    partsSent: row.state === 'sent' ? 1 : 0,
    rejectionReason: row.rejectionReason,
  };
  return { item, revisions: revisions.map((one) => (one === current ? { ...one, cuts } : one)), damage };
}

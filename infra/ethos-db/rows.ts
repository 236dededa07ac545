// Ethos's tables have no constraints beyond their column types, so every row is checked on its way in.
import { z } from 'zod';
import type { Incoming } from '../../queues/archive/restore-items.ts';
import { checkAddress, checkText } from '../../shared/draft.ts';
import { messageOf } from '../../shared/errors.ts';
import { reviewSchema, type Warning } from '../../shared/item.ts';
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
  approvedRevision: z.int().optional(),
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

/** What the gate would have said of the draft. A target that it refuses may still be one that Ethos posted to. */
function inspect(row: ItemRow, body: string): { parts: number; warnings?: Warning[] | undefined; damage?: string } {
  try {
    checkAddress({ platform: row.platform, target: row.chatId, thread: row.threadId });
  } catch (error) {
    const warning = { code: 'target', message: `This destination cannot be posted to from here. ${messageOf(error)}` };
    const checked = inspectText(row, body);
    return { ...checked, warnings: [warning, ...(checked.warnings ?? [])] };
  }
  return inspectText(row, body);
}

function inspectText(row: ItemRow, body: string): ReturnType<typeof inspect> {
  try {
    return checkText(body, row);
  } catch (error) {
    return { parts: 1, damage: messageOf(error) };
  }
}

/** The item in our shape, or why the row cannot be one. */
export function incomingOf(columns: object, revisions: Incoming['revisions']): Incoming | string {
  const parsed = itemRowSchema.safeParse(
    Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== null)),
  );
  if (!parsed.success)
    return parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');

  const { reviewVerdict: verdict, reviewReasons: reasons, reviewRevision, reviewedAt, ...row } = parsed.data;
  const body = revisions.find(({ revision }) => revision === row.revision)?.text ?? '';
  const { parts, warnings, damage } = CLOSED.some((state) => state === row.state) ? { parts: 1 } : inspect(row, body);
  const review = verdict && {
    verdict,
    reasons,
    revision: reviewRevision ?? row.revision,
    reviewedAt: reviewedAt ?? row.updatedAt,
  };
  const item: Incoming['item'] = {
    ...row,
    kind: 'message',
    // Ethos stores only gated posts, and sends each in one piece.
    rule: 'gated',
    destinationClass: 'third-party',
    partsSent: row.state === 'sent' ? 1 : 0,
    // Coming in starts a round. A card that Ethos sent counts only in round 1, so only if it was still asking.
    round: row.state === 'awaiting_approval' ? 0 : 1,
    parts,
    warnings,
    review,
  };
  return { item, revisions, damage };
}

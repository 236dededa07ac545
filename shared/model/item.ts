// The shapes that users see. Times are epoch milliseconds on Redis's clock, and an absent value is left out.
import { z } from 'zod';
import { PLATFORMS } from '../platforms/platform.ts';
import { AMENDMENT_KINDS } from './amendment.ts';
import { STATES } from './life-cycle.ts';
import type { PartPreview } from './part.ts';

const warningSchema = z.object({ code: z.string(), message: z.string() });

export const reviewSchema = z.object({
  verdict: z.enum(['pass', 'fail', 'unclear', 'unavailable']),
  reasons: z.string().optional().describe('Withheld from agent and host keys'),
  revision: z.int().describe('The revision that the reviewer read'),
  reviewedAt: z.int(),
});

const receiptSchema = z.object({
  messageId: z.string(),
  messageIds: z.array(z.string()).optional().describe('Each message of an album. `messageId` is the first'),
  url: z.string().optional(),
  altered: z.boolean().optional().describe('The platform echoed other text or formatting than it was given'),
  refused: z
    .array(z.object({ address: z.string(), cause: z.string() }))
    .optional()
    .describe('The recipients of an email who did not get it. All others did'),
});

export const attachmentSchema = z.object({
  id: z.string(),
  name: z.string(),
  type: z.string().describe('Read from its bytes'),
  bytes: z.int(),
  sha256: z.string(),
  width: z.int().optional().describe('Of an image, in pixels'),
  height: z.int().optional(),
  alt: z.string().optional(),
});

const inlineSpanSchema = z.object({
  style: z.enum(['bold', 'italic', 'strike', 'code', 'pre', 'quote', 'heading', 'link', 'mention']),
  start: z.int().describe('In UTF-16 units'),
  end: z.int(),
  url: z.string().optional(),
  language: z.string().optional(),
});

const cellSchema = z.object({ text: z.string(), spans: z.array(inlineSpanSchema) });

const spanSchema = inlineSpanSchema.extend({
  table: z
    .object({ rows: z.array(z.array(cellSchema)), align: z.array(z.string().nullable()) })
    .optional()
    .describe("Where readers get a real table, and the span's text only stands for it"),
});

export const previewSchema = z
  .array(z.object({ text: z.string(), spans: z.array(spanSchema), files: z.array(attachmentSchema) }))
  .describe('Each message, as readers will see it') satisfies z.ZodType<PartPreview[]>;

/** Why a post needed a person, or why it did not. */
export const ruleSchema = z.enum([
  'gated',
  'not-gated',
  'own-chat',
  'owner-chat',
  'trusted',
  'allow-rule',
  'deny-rule',
]);

const amendmentRef = z.object({ id: z.string(), kind: z.enum(AMENDMENT_KINDS) });

export const itemSchema = z.object({
  id: z.string(),
  kind: z.enum(['message', 'tool_call']),
  personalityId: z.string(),
  botKey: z.string().describe('Empty for a tool call'),
  platform: z.enum([...PLATFORMS, 'tool']),
  chatId: z.string().describe("The target, or a tool call's tool"),
  resolvedChatId: z.string().optional().describe('For a Telegram @name: the id of the chat that it stands for'),
  destinationName: z.string().optional().describe("The target's name in the config"),
  title: z.string().optional().describe("The platform's own title for the chat. Whoever runs the chat wrote it"),
  threadId: z.string().optional(),
  subject: z.string().optional(),
  format: z.literal('markdown').optional().describe('Absent for plain text'),
  attachments: z.array(attachmentSchema).optional(),
  inReplyTo: z.string().optional(),
  cc: z.array(z.string()).optional(),
  bcc: z.array(z.string()).optional(),
  replyAddress: z.string().optional().describe("An email's Reply-To, from its account"),
  linkPreview: z.boolean().optional(),
  mentions: z.boolean().optional(),
  sendAt: z.int().optional().describe('When it is to go. The approval binds it'),
  scheduled: z.boolean().optional().describe('Approved, and waiting for `sendAt`'),
  groupId: z.string().optional().describe('Shared by the items of a draft for several destinations'),
  amends: amendmentRef
    .extend({ text: z.string().optional().describe('The text that it replaces. In a list, only with `text`') })
    .optional()
    .describe('Set when the item corrects or unsends the sent post `id`, and posts nothing new'),
  amended: amendmentRef
    .extend({
      at: z.int(),
      partly: z.boolean().optional().describe('It was abandoned, so only some of the messages may have changed'),
      text: z.string().optional().describe("A correction's text. In a list, only with `text`"),
    })
    .optional()
    .describe('The item that last corrected or unsent this post'),
  openAmendment: amendmentRef.optional().describe('A correction or deletion of this post that has not finished'),
  revision: z.int(),
  contentHash: z.string(),
  edited: z.boolean().optional().describe('A person wrote this revision, over an earlier one'),
  state: z.enum(STATES),
  round: z.int().describe('Goes up each time the item comes before a person anew'),
  createdAt: z.int(),
  updatedAt: z.int(),
  expiresAt: z.int().optional().describe('When the wait, or the approval, runs out'),
  deadline: z.int().optional().describe("The agent's own, if it set one. Nothing is posted after it"),
  repeats: z
    .object({ id: z.string(), sentAt: z.int() })
    .optional()
    .describe('The item that posted this text in the last 24 hours'),
  warnings: z.array(warningSchema).optional(),
  /** A plain text that was probably meant to be formatted. */
  looksLikeMarkdown: z.literal(true).optional(),

  tool: z.string().optional(),
  runId: z.string().optional(),
  recipient: z.string().optional().describe("The fields of a call's arguments that say whom it goes to"),
  arguments: z.unknown().optional(),
  text: z.string().optional().describe('Only in a list that asks for it'),
  context: z.string().optional().describe("With `text`: what the draft answers. The agent's claim"),
  preview: previewSchema.optional().describe('With `text`, for anything but one plain message'),

  note: z.string().optional().describe("The agent's claim"),
  uncertainty: z.string().optional().describe("The agent's claim"),
  dataClass: z.string().optional().describe("The agent's claim"),
  eventId: z.string().optional(),
  originSessionKey: z.string().optional(),

  rule: ruleSchema,
  ruleId: z.string().optional().describe('The rule on arguments that allowed or denied the call'),
  destinationClass: z.enum(['third-party', 'own-chat', 'owner-chat', 'tool']),
  routeVersion: z.string().optional(),
  owner: z.string().optional().describe('Who answers for the decision'),
  approverPersonality: z.string().optional().describe('The advisory reviewer'),
  review: reviewSchema.optional(),

  approvedBy: z.string().optional().describe('`policy` when no person approved it'),
  approvedAt: z.int().optional(),
  approvedRevision: z.int().optional(),
  votes: z
    .array(z.object({ by: z.string(), person: z.string().optional(), via: z.string().optional(), at: z.int() }))
    .optional()
    .describe('Who has approved this revision'),
  missingVotes: z
    .object({
      count: z.int(),
      required: z.array(z.string()),
      names: z
        .array(z.string())
        .optional()
        .describe('The names of the `required`, in the answer to a read or a decision'),
    })
    .optional()
    .describe('Where several people must approve: how many more, and who must be among them'),
  decidedBy: z.string().optional().describe('Who last acted on it'),
  hold: z
    .object({
      reason: z.string(),
      owner: z.string(),
      person: z.string().optional().describe('Set when the owner is a person: only they or an admin can lift it'),
      by: z.string().optional(),
      at: z.int(),
    })
    .optional(),
  changeRequest: z.string().optional(),
  voidReason: z.string().optional().describe('Why an approval stopped counting'),
  delayReason: z.string().optional().describe('Why it is not going out just now'),
  rejectionReason: z.string().optional(),
  failureReason: z.string().optional().describe('Why it is failed or unconfirmed, or who did not get a sent email'),

  parts: z.int(),
  partsSent: z.int(),
  claimedAt: z.int().optional(),
  sentAt: z.int().optional(),
  receipt: receiptSchema.optional().describe("The first part's"),
  resend: z.enum(['replay', 'redelivery', 'person']).optional().describe('Unconfirmed, and queued to go again'),
  resendAt: z.int().optional().describe('Unconfirmed: when it is sent again, unless it is settled first'),
  resendsOnceTold: z.boolean().optional().describe('Unconfirmed: `resendAt` is set once a person has been told'),
  possibleDuplicate: z.boolean().optional(),
  obligationId: z.string().optional().describe("Imported: its id in Ethos's delivery ledger"),
  restored: z.boolean().optional().describe('Imported or restored, and not decided on since'),
});

export const revisionSchema = z.object({
  itemId: z.string(),
  revision: z.int(),
  text: z.string().describe('For a tool call, its arguments as canonical JSON'),
  contentHash: z.string(),
  ...itemSchema.pick({
    subject: true,
    format: true,
    attachments: true,
    cc: true,
    bcc: true,
    inReplyTo: true,
    linkPreview: true,
    mentions: true,
    sendAt: true,
  }).shape,
  parts: previewSchema.optional().describe('Absent for one plain message, which is `text`'),
  digested: z.boolean().optional().describe('`text` is only the size and digest of the arguments of an ungated call'),
  author: z.string().describe('`agent`, or who edited it'),
  createdAt: z.int(),
});

export const attemptSchema = z.object({
  number: z.int(),
  revision: z.int(),
  part: z.int().describe('From 1'),
  startedAt: z.int(),
  endedAt: z.int().optional(),
  outcome: z.enum(['open', 'sent', 'not_sent', 'refused', 'unknown']),
  cause: z.string().optional(),
  receipt: receiptSchema.optional(),
  resend: itemSchema.shape.resend.describe('Set when it followed an unknown attempt'),
  settledBy: z.string().optional().describe('`read-back`, `webhook`, `late reply` or a person'),
  tries: z.int().optional().describe('How many attempts in a row, all proven not sent, this row stands for'),
});

export type Review = z.infer<typeof reviewSchema>;
export type Receipt = z.infer<typeof receiptSchema>;
export type Rule = z.infer<typeof ruleSchema>;
export type Item = z.infer<typeof itemSchema>;
export type Revision = z.infer<typeof revisionSchema>;
export type Attempt = z.infer<typeof attemptSchema>;

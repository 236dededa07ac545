// The fleet's status, pauses, incidents and trusted scopes.
import { z } from 'zod';
import { auditRowSchema } from '../../audit/row.ts';
import { activitySchema, pauseSchema, statusSchema, targetLabelSchema } from '../../fleet.ts';
import { attemptSchema, itemSchema, revisionSchema } from '../../model/item.ts';
import { name, none, note } from './fields.ts';

const pauseScope = {
  personality: name.optional(),
  bot: name.optional(),
  target: name.optional().describe("A destination's name, or `platform:chat`"),
};

const pauses = z.object({ pauses: z.array(pauseSchema) });

const trustedScope = z.object({
  scope: z.string(),
  personalityId: z.string(),
  by: z.string(),
  at: z.int(),
  expiresAt: z.int().optional().describe('Its own end, or that of the access of whoever granted it'),
});

export const OPERATING_SCHEMAS = {
  status: { input: none, output: statusSchema },
  activity: { input: none, output: activitySchema },
  pause: {
    input: z.strictObject({
      ...pauseScope,
      reason: note.optional(),
      revoke: z.boolean().optional().describe('Also withdraw the matching approvals'),
    }),
    output: pauses.extend({
      open: z.array(itemSchema).describe('Attempts still in flight'),
      revoked: z.int(),
      note: z.string().optional().describe('Set when nothing has gone to the paused target yet'),
    }),
  },
  resume: {
    input: z.strictObject({
      ...pauseScope,
      at: z
        .int()
        .optional()
        .describe('Refuse unless the pause was last set at this time: its `again.at`, or else its `at`'),
    }),
    output: pauses,
  },
  incident: {
    input: z.strictObject({ id: name, reason: note.trim().min(1, 'say what went wrong') }),
    output: z.object({
      paused: z.object(pauseScope),
      stillInFlight: z.array(z.string()),
      record: z.object({
        item: itemSchema.partial(),
        revisions: z.array(revisionSchema.pick({ revision: true, contentHash: true, author: true, createdAt: true })),
        attempts: z.array(attemptSchema),
        rows: z.array(auditRowSchema.omit({ cause: true })),
      }),
    }),
  },
  trust: {
    input: z.strictObject({ personality: name.optional() }),
    output: z.object({
      scopes: z.array(trustedScope.extend(targetLabelSchema.shape)),
      ladders: z.array(z.string()).describe('The personalities whose trust ladder is on'),
    }),
  },
  revokeTrust: {
    input: z.strictObject({ scope: note.describe('`agent|tool|channel|recipient`') }),
    output: z.object({ revoked: z.string() }),
  },
};

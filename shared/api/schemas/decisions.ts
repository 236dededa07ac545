// What a person does to an item.
import { z } from 'zod';
import { LIMITS } from '../../limits.ts';
import { idempotencyKey, item, items, name, note, onItem, onRevision, rendered, source } from './fields.ts';

const onSeveral = {
  items: z
    .array(z.strictObject(onRevision).omit({ idempotencyKey: true }))
    .min(1)
    .max(LIMITS.decidedAtOnce)
    .describe('All of them or none: 409 if any has changed'),
  idempotencyKey,
};

const decision = {
  decision: z.enum(['approve', 'reject', 'request-change', 'hold']),
  reason: note.optional().describe('Required to hold or to request a change'),
  owner: name.optional().describe('Who a hold waits for; you by default'),
  late: z.boolean().optional().describe('With `approve`: its time has passed, and it is to go now'),
};

export const DECISION_SCHEMAS = {
  decide: {
    input: z.strictObject({
      ...onRevision,
      ...decision,
      always: z.boolean().optional().describe('With `approve`: trust this scope from now on'),
    }),
    output: item,
  },
  decideSeveral: { input: z.strictObject({ ...onSeveral, ...decision }), output: items },
  editSeveral: { input: z.strictObject({ ...onSeveral, ...source }), output: items },
  rejectAll: {
    input: z.strictObject({
      personality: name,
      reason: note.optional(),
      before: z.int().optional().describe('Only drafts created up to this time, in epoch milliseconds'),
    }),
    output: z.object({ rejected: z.int() }),
  },
  edit: {
    input: z.strictObject({
      ...onRevision,
      ...source,
      arguments: z.unknown().optional().describe('For a tool call: all of its new arguments'),
    }),
    output: item,
  },
  preview: { input: z.strictObject({ id: name, ...source }), output: rendered },
  revoke: { input: z.strictObject(onRevision), output: item },
  retry: { input: z.strictObject(onRevision), output: item },
  resolve: { input: z.strictObject({ ...onItem, outcome: z.enum(['delivered', 'resend', 'abandon']) }), output: item },
};

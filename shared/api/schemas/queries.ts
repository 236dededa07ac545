// Reading items, their outcomes and the audit log.
import { z } from 'zod';
import { chainRecordSchema } from '../../audit/records.ts';
import { auditRowSchema } from '../../audit/row.ts';
import { LIMITS } from '../../limits.ts';
import { eventSchema } from '../../model/event.ts';
import { attemptSchema, itemSchema, revisionSchema } from '../../model/item.ts';
import { STATES } from '../../model/life-cycle.ts';
import { name, note, proposal, time } from './fields.ts';

const limit = z.coerce.number<number>().int().min(1).max(LIMITS.pageItems);
const wait = z.coerce.number<number>().min(0).max(LIMITS.waitSeconds).optional().describe('Seconds to hold the reply');
const flag = z.union([z.boolean(), z.stringbool()]);

export const QUERY_SCHEMAS = {
  list: {
    input: z.strictObject({
      state: name
        .optional()
        .describe('States, comma-separated, or `all`. By default the waiting ones, or all in a search'),
      scheduled: flag.optional().describe('Only approved items that wait for their time, or none of those'),
      q: note
        .optional()
        .describe('Words in the text, the subject or a file name, in any case. "Two words" is a phrase'),
      since: time
        .optional()
        .describe('By the time that orders the list: when it was sent, is due, or else was created'),
      until: time.optional(),
      sendSince: time.optional().describe('By the time to send, whether or not it is approved yet'),
      sendUntil: time.optional(),
      decidedBy: name.optional(),
      eventId: name.optional(),
      groupId: name.optional(),
      idPrefix: name.optional().describe("The start of an item's or a group's id. One page, of up to 20 matching ids"),
      order: z.enum(['newest', 'oldest']).optional(),
      personality: name.optional(),
      bot: name.optional(),
      target: name.optional().describe("A destination's name, `platform:chat`, or the chat alone"),
      text: flag.optional().describe("Include each item's text"),
      limit: limit.optional(),
      cursor: name.optional(),
    }),
    output: z.object({ items: z.array(itemSchema), nextCursor: z.string().nullable() }),
  },
  show: {
    input: z.strictObject({
      id: name,
      wait,
      until: z.enum(['decided', 'settled']).optional().describe('`settled` also waits for the delivery'),
    }),
    output: proposal.extend({
      revision: revisionSchema,
      attempts: z.array(attemptSchema),
      context: z.string().optional().describe("What the draft answers: the agent's claim"),
    }),
  },
  history: {
    input: z.strictObject({
      id: name,
      from: z.coerce.number<number>().int().positive().optional().describe('Leave out the revisions before this one'),
      to: z.coerce
        .number<number>()
        .int()
        .min(0)
        .optional()
        .describe('Leave out the revisions after this one. 0 leaves out all'),
      rows: flag.optional().describe('`false` leaves out the audit rows'),
    }),
    output: z.object({ revisions: z.array(revisionSchema), rows: z.array(auditRowSchema).describe('Oldest first') }),
  },
  deciders: { input: z.strictObject({ id: name }), output: z.object({ names: z.array(z.string()) }) },
  events: {
    input: z.strictObject({
      after: name.optional().describe('The cursor of an earlier answer. Leave it out to read from the start'),
      personality: name.optional(),
      wait,
      limit: limit.optional(),
    }),
    output: z.object({ events: z.array(eventSchema), nextCursor: z.string() }),
  },
  audit: {
    input: z.strictObject({
      category: name.optional().describe('Part of a category or a code'),
      q: note.optional().describe("Words in the row's cause, or in the text of the revision that it is about"),
      since: time.or(z.coerce.number<number>().int().min(0)).optional().describe('A time, or epoch milliseconds'),
      until: time.optional(),
      target: name.optional().describe('`platform:chat`, or the chat alone'),
      decidedBy: name.optional().describe('A person, or a way in'),
      state: z.enum(STATES).optional().describe("The item's state after the row"),
      limit: limit.optional(),
      cursor: name.optional(),
    }),
    output: z.object({
      rows: z.array(auditRowSchema),
      nextCursor: z.string().nullable().describe('A filtered page may be short and still have one'),
    }),
  },
  auditChain: {
    input: z.strictObject({ cursor: name.optional() }),
    output: z.object({
      records: z.array(chainRecordSchema).describe('A key limited to some personalities gets their rows and no seals'),
      nextCursor: z.string().nullable(),
    }),
  },
};

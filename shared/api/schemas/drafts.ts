// Proposing, revising and withdrawing posts, and the files that they carry.
import { z } from 'zod';
import { LIMITS } from '../../limits.ts';
import { attachmentSchema, itemSchema, ruleSchema } from '../../model/item.ts';
import { PLATFORMS } from '../../platforms/platform.ts';
import {
  body,
  draft,
  expiresInSeconds,
  idempotencyKey,
  items,
  name,
  onRevision,
  proposal,
  rendered,
  slug,
  source,
  wellFormed,
} from './fields.ts';

const proposals = proposal.extend({
  items: items.shape.items
    .optional()
    .describe('When `to` is a list, or with `also`: one for each destination, of which `item` is the first'),
});

const file = attachmentSchema.pick({ id: true, name: true, type: true, bytes: true, sha256: true });
const isStream = (value: unknown) => Symbol.asyncIterator in Object(value);
const composed = z.strictObject({ ...draft, personality: name }).omit({ origin: true, source: true });

const repeatOf = z.string().optional().describe('The item that would answer this draft, in place of a new one');

export const DRAFT_SCHEMAS = {
  propose: { input: z.strictObject({ ...draft, idempotencyKey }), output: proposals },
  compose: { input: composed.extend({ idempotencyKey }), output: proposals },
  previewDraft: {
    input: composed,
    output: z.object({
      previews: z.array(
        rendered.extend(itemSchema.pick({ chatId: true, botKey: true, rule: true }).shape).extend({
          platform: z.enum(PLATFORMS),
          repeatOf,
        }),
      ),
    }),
  },
  check: {
    input: z.strictObject({ ...draft, body: body.optional() }),
    output: z.object({
      action: z.enum(['direct', 'queue', 'refuse']),
      message: z.string(),
      rule: ruleSchema.optional(),
      botKey: z.string().optional(),
      repeatOf,
      code: z.string().optional().describe('The error code of a refusal'),
    }),
  },
  destinations: {
    input: z.strictObject({ personality: name.optional() }),
    output: z.object({
      destinations: z.array(
        z.object({
          to: z.string(),
          name: z.string().optional(),
          title: itemSchema.shape.title,
          description: z.string().optional(),
        }),
      ),
      patterns: z.array(z.string()).describe('The wildcards that allow more, such as `slack:*`'),
    }),
  },
  upload: {
    input: z.strictObject({
      name: wellFormed.min(1).max(LIMITS.noteLength).describe('What readers see it called, such as chart.png'),
      personality: slug.optional().describe("Whose file it is. Not for an agent's key"),
      content: z.custom<Uint8Array | AsyncIterable<Uint8Array>>(
        (value) => value instanceof Uint8Array || isStream(value),
        'must be bytes, or a stream of them',
      ),
    }),
    output: z.object({ file }),
  },
  download: {
    input: z.strictObject({ id: name }),
    output: z.object({ file, content: z.custom<AsyncIterable<Uint8Array>>(isStream) }),
  },
  revise: { input: z.strictObject({ ...onRevision, ...source }), output: proposal },
  amend: {
    input: z.strictObject({
      id: name,
      also: z
        .array(name)
        .max(LIMITS.destinations)
        .optional()
        .describe('The ids of the same post at its other destinations, to amend them all with one approval'),
      body: body.optional().describe('The whole corrected text'),
      format: source.format.describe("The post's own, if left out"),
      delete: z.boolean().optional().describe('In place of `body`: unsend the post'),
      note: draft.note,
      expiresInSeconds,
      origin: draft.origin,
      idempotencyKey,
    }),
    output: proposals,
  },
  cancel: { input: z.strictObject({ id: name, idempotencyKey }), output: proposal },
};

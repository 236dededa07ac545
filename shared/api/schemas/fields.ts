// The fields and answers that operations of more than one area share.
import { z } from 'zod';
import { LIMITS, SLUG, SLUG_RULE } from '../../limits.ts';
import { itemSchema, previewSchema } from '../../model/item.ts';
import { PLATFORMS } from '../../platforms/platform.ts';

export const wellFormed = z.string().refine((text) => text.isWellFormed(), 'holds a lone surrogate');
export const name = wellFormed.min(1).max(LIMITS.nameLength);
export const note = wellFormed.max(LIMITS.noteLength);
export const slug = z.string().regex(SLUG, SLUG_RULE);
export const body = z.string().describe(`The exact text, at most ${LIMITS.textBytes} bytes`);
export const TIME_RULE = 'takes a time with its offset, such as 2027-03-02T09:00:00+01:00';
const isoTime = z.iso.datetime({ offset: true }).or(z.iso.datetime({ offset: true, precision: -1 }));

/** Epoch milliseconds once parsed, and taken as that too. */
export const time = z.union([z.string(), z.number()], TIME_RULE).transform((given, context) => {
  // In a query, a "+" that was not escaped arrives as a space.
  const text = String(given)
    .trim()
    .replace(/(:\d\d(?:\.\d+)?) (?=\d\d:\d\d$)/, '$1+');
  if (/^(0|\d{12,14})$/.test(text)) return Number(text);
  if (isoTime.safeParse(text).success) return Date.parse(text);
  context.addIssue(TIME_RULE);
  return z.NEVER;
});

export const idempotencyKey = name.optional();
export const personality = name.optional().describe('Host keys only');
export const expiresInSeconds = z.int().positive().optional().describe('A shorter deadline than the usual one');
const addresses = z.array(name).max(LIMITS.recipients).optional().describe('Email only');

/** What a revision holds. In an edit, a field that is left out stays as it is, and an empty one is cleared. */
export const source = {
  body: body.optional(),
  format: z.enum(['text', 'markdown']).optional().describe('`text`, the default, is sent exactly as it is given'),
  subject: wellFormed.max(LIMITS.nameLength).optional().describe('Email only'),
  attachments: z
    .array(z.strictObject({ id: name.describe('From POST /files'), alt: note.optional() }))
    .max(LIMITS.attachments)
    .optional(),
  inReplyTo: note.optional().describe("One of our sent items' ids, a platform's message id, or an email's Message-ID"),
  cc: addresses,
  bcc: addresses,
  linkPreview: z.boolean().optional(),
  mentions: z.boolean().optional(),
  sendAt: time
    .nullable()
    .optional()
    .describe(`ISO 8601 with an offset, at most ${LIMITS.scheduleDays} days ahead. In an edit, null clears it`),
};

export const draft = {
  platform: name.optional().describe(`${PLATFORMS.slice(0, -1).join(', ')} or ${PLATFORMS.at(-1)}`),
  target: name.optional().describe('The chat id, channel id, phone number or address'),
  to: z
    .union(
      [name, z.array(name).min(1).max(LIMITS.destinations)],
      `takes a destination, or a list of 1 to ${LIMITS.destinations}`,
    )
    .optional()
    .describe("In place of `platform` and `target`: a destination's name or `platform:target`, or a list of them"),
  ...source,
  body,
  thread: wellFormed.max(LIMITS.nameLength).optional(),
  context: wellFormed
    .refine((text) => Buffer.byteLength(text) <= LIMITS.contextBytes, `is over ${LIMITS.contextBytes} bytes (16 KiB)`)
    .optional()
    .describe('What the draft answers. It is shown to the approver, and never sent'),
  bot: name.optional().describe('Which bound bot sends it, when there are several'),
  note: note.optional(),
  uncertainty: note.optional(),
  eventId: name.optional(),
  dataClass: name.optional(),
  expiresInSeconds,
  source: z
    .enum(['agent', 'tool', 'watcher'])
    .optional()
    .describe(
      "`tool`: a model's tool call, which its client may issue twice. `watcher`: nobody is there to wait for an approval",
    ),
  personality,
  origin: name.optional().describe("The turn's chat, as `platform:chat` or `platform:bot:chat`. Host keys only"),
};

export const onItem = {
  id: name,
  idempotencyKey,
  round: z.int().positive().optional().describe('Refuse if the item has come before a person anew since'),
};

export const onRevision = {
  ...onItem,
  revision: z.int().positive().optional().describe('The revision you read; 1 if left out'),
  contentHash: name.optional(),
};

export const none = z.strictObject({});
export const item = z.object({ item: itemSchema });
export const proposal = item.extend({ message: z.string().describe('The sentence for the model') });
export const items = z.object({ items: z.array(itemSchema) });
export const rendered = z.object({ parts: previewSchema, warnings: itemSchema.shape.warnings.unwrap() });

export const cautions = z.array(z.string()).optional().describe('What is probably a mistake, though it was done');

// What each operation takes and answers. An input is one flat object: `id` travels in the path, `idempotencyKey` in
// the Idempotency-Key header, and the rest in the query or the body. Unknown fields are refused, so that a misspelt
// `thread` or `revision` is never taken for an absent one.
import { z } from 'zod';
import { chainRecordSchema } from '../audit/records.ts';
import { auditRowSchema } from '../audit/row.ts';
import { OutboxError } from '../errors.ts';
import { activitySchema, pauseSchema, statusSchema, targetLabelSchema } from '../fleet.ts';
import { LIMITS, SLUG, SLUG_RULE } from '../limits.ts';
import { eventSchema } from '../model/event.ts';
import { attemptSchema, itemSchema, previewSchema, revisionSchema, ruleSchema } from '../model/item.ts';
import { STATES } from '../model/life-cycle.ts';
import { toolRuleSchema } from '../model/tool-rule.ts';
import { PLATFORMS } from '../platforms/platform.ts';
import { KEY_ROLES } from '../principal.ts';
import { describeFault } from './input-faults.ts';
import { lenient, lenientForAgents } from './lenient-input.ts';
import { type Operation, ROUTES } from './routes.ts';

const wellFormed = z.string().refine((text) => text.isWellFormed(), 'holds a lone surrogate');
const name = wellFormed.min(1).max(LIMITS.nameLength);
const note = wellFormed.max(LIMITS.noteLength);
const slug = z.string().regex(SLUG, SLUG_RULE);
const body = z.string().describe(`The exact text, at most ${LIMITS.textBytes} bytes`);
const limit = z.coerce.number<number>().int().min(1).max(LIMITS.pageItems);
const TIME_RULE = 'takes a time with its offset, such as 2027-03-02T09:00:00+01:00';
/** Epoch milliseconds once parsed, and taken as that too. */
const time = z.union([z.string(), z.number()], TIME_RULE).transform((given, context) => {
  // In a query, a "+" that was not escaped arrives as a space.
  const text = String(given)
    .trim()
    .replace(/(:\d\d(?:\.\d+)?) (?=\d\d:\d\d$)/, '$1+');
  if (/^(0|\d{12,14})$/.test(text)) return Number(text);
  if (
    z.iso
      .datetime({ offset: true })
      .or(z.iso.datetime({ offset: true, precision: -1 }))
      .safeParse(text).success
  )
    return Date.parse(text);
  context.addIssue(TIME_RULE);
  return z.NEVER;
});
const wait = z.coerce.number<number>().min(0).max(LIMITS.waitSeconds).optional().describe('Seconds to hold the reply');
const flag = z.union([z.boolean(), z.stringbool()]);
const idempotencyKey = name.optional();
const claimToken = name
  .min(16)
  .optional()
  .describe('Random, and new for each run of the tool. Only a repeat with the same token is granted the claim again');
const personality = name.optional().describe('Host keys only');
const expiresInSeconds = z.int().positive().optional().describe('A shorter deadline than the usual one');

const addresses = z.array(name).max(LIMITS.recipients).optional().describe('Email only');

/** What a revision holds. In an edit, a field that is left out stays as it is, and an empty one is cleared. */
const source = {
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

const draft = {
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

const onItem = {
  id: name,
  idempotencyKey,
  round: z.int().positive().optional().describe('Refuse if the item has come before a person anew since'),
};
const onRevision = {
  ...onItem,
  revision: z.int().positive().optional().describe('The revision you read; 1 if left out'),
  contentHash: name.optional(),
};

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

const pauseScope = {
  personality: name.optional(),
  bot: name.optional(),
  target: name.optional().describe("A destination's name, or `platform:chat`"),
};

const none = z.strictObject({});
const item = z.object({ item: itemSchema });
const proposal = item.extend({ message: z.string().describe('The sentence for the model') });
const items = z.object({ items: z.array(itemSchema) });
const proposals = proposal.extend({
  items: items.shape.items
    .optional()
    .describe('When `to` is a list, or with `also`: one for each destination, of which `item` is the first'),
});
const trustedScope = z.object({
  scope: z.string(),
  personalityId: z.string(),
  by: z.string(),
  at: z.int(),
  expiresAt: z.int().optional(),
});
const condition = { personality: slug, tool: name, when: note.min(1).describe('A CEL expression over `args`') };
const gate = z.object({ personality: z.string(), tool: z.string(), gated: z.boolean() });
const principal = z.object({
  name: z.string(),
  person: z.string().optional().describe('The id of the person that it is linked to'),
  via: z.string().optional(),
  role: z.enum(KEY_ROLES),
  personalities: z.array(z.string()).optional(),
});
const file = z.object({
  id: z.string(),
  name: z.string(),
  type: z.string().describe('Read from the bytes'),
  bytes: z.int(),
  sha256: z.string(),
});
const isStream = (value: unknown) => Symbol.asyncIterator in Object(value);
const rights = z.object({ role: z.enum(['approver', 'admin']), personalities: z.array(z.string()).optional() });
const personName = z
  .string()
  .trim()
  .regex(
    /^(?!(policy|agent)$)[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._'’-]| (?! )){0,63}$/iu,
    'takes up to 64 letters, digits, spaces and . _ - \', and is not "policy" or "agent"',
  );
const cautions = z.array(z.string()).optional().describe('What is probably a mistake, though it was done');
const voided = z.array(itemSchema).describe('The items that lost a vote');
const pauses = z.object({ pauses: z.array(pauseSchema) });

const composed = z.strictObject({ ...draft, personality: name }).omit({ origin: true, source: true });
const rendered = z.object({ parts: previewSchema, warnings: itemSchema.shape.warnings.unwrap() });

export const SCHEMAS = {
  propose: { input: z.strictObject({ ...draft, idempotencyKey }), output: proposals },
  compose: { input: composed.extend({ idempotencyKey }), output: proposals },
  previewDraft: {
    input: composed,
    output: z.object({
      previews: z.array(
        rendered.extend(itemSchema.pick({ chatId: true, botKey: true, rule: true }).shape).extend({
          platform: z.enum(PLATFORMS),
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
  proposeToolCall: {
    input: z.strictObject({
      tool: name,
      arguments: z
        .unknown()
        .optional()
        .describe(`JSON: at most ${LIMITS.argumentBytes} bytes and ${LIMITS.argumentDepth} levels`),
      runId: name.optional(),
      eventId: name.optional(),
      note: note.optional(),
      expiresInSeconds,
      claim: z.boolean().optional().describe('Claim it in the same request if it is approved'),
      claimToken,
      personality,
      idempotencyKey,
    }),
    output: proposal.extend({ claimed: z.boolean().describe('This request took the approval: run the tool now') }),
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
  events: {
    input: z.strictObject({
      after: name.optional().describe('The cursor of an earlier answer. Leave it out to read from the start'),
      personality: name.optional(),
      wait,
      limit: limit.optional(),
    }),
    output: z.object({ events: z.array(eventSchema), nextCursor: z.string() }),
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
  claim: {
    input: z.strictObject({
      id: name,
      claimToken,
      acceptEdits: z
        .boolean()
        .optional()
        .describe("The caller runs the answer's `arguments`. Without this, a call that a person has edited is refused"),
      idempotencyKey,
    }),
    output: proposal.extend({
      arguments: z.unknown().describe('Run the tool with these. A person may have edited them'),
    }),
  },
  result: {
    input: z.strictObject({
      id: name,
      idempotencyKey,
      result: z.unknown().optional().describe('Not stored'),
      error: note.optional().describe('The tool ran and failed with this'),
    }),
    output: item,
  },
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
  gates: { input: z.strictObject({ personality: name.optional() }), output: z.object({ gates: z.array(gate) }) },
  setGate: { input: z.strictObject({ personality: slug, tool: name, gated: z.boolean() }), output: gate },
  registerTools: {
    input: z.strictObject({ tools: z.array(name).min(1).max(LIMITS.registeredTools), personality }),
    output: z.object({ registered: z.int() }),
  },
  rules: {
    input: z.strictObject({ personality: name.optional() }),
    output: z.object({ rules: z.array(toolRuleSchema) }),
  },
  addRule: {
    input: z.strictObject({
      ...condition,
      effect: toolRuleSchema.shape.effect,
      expiresInSeconds: z.int32().positive().optional(),
    }),
    output: z.object({ rule: toolRuleSchema }),
  },
  previewRule: {
    input: z.strictObject(condition),
    output: z.object({
      calls: z.array(
        itemSchema.pick({ id: true, state: true, createdAt: true }).extend({
          summary: z.string().describe('The start of its arguments'),
          matches: z.boolean(),
          error: z.string().optional().describe('Why the condition gave no answer'),
        }),
      ),
    }),
  },
  removeRule: { input: z.strictObject({ rule: name.describe('Its id') }), output: z.object({ removed: z.string() }) },
  keys: {
    input: none,
    output: z.object({
      keys: z.array(
        principal.extend({
          createdAt: z.int(),
          expiresAt: z.int().optional(),
          usedAt: z.int().optional().describe('When it was last used, to the minute'),
        }),
      ),
    }),
  },
  createKey: {
    input: z.strictObject({
      name: slug,
      role: z.enum(KEY_ROLES),
      personalities: z.array(slug).max(200).optional(),
      person: name.optional(),
      expiresInSeconds: z
        .int()
        .min(1)
        .max(100 * 365 * 86_400)
        .optional(),
    }),
    output: z.object({ key: z.string(), warnings: cautions }),
  },
  revokeKey: { input: z.strictObject({ name }), output: z.object({ revoked: z.string(), voided, warnings: cautions }) },
  intakes: {
    input: none,
    output: z.object({
      intakes: z.array(z.object({ name, personality: name, to: z.array(name), bot: draft.bot, createdAt: z.int() })),
    }),
  },
  createIntake: {
    input: z.strictObject({ name: slug, personality: slug, to: draft.to.unwrap(), bot: draft.bot }),
    output: z.object({ path: z.string().describe("Holds the secret. It goes after the gateway's address") }),
  },
  revokeIntake: { input: z.strictObject({ name }), output: z.object({ revoked: z.string() }) },
  people: {
    input: none,
    output: z.object({
      people: z.array(
        rights.extend({ name: z.string(), until: z.int().optional(), ways: z.array(z.string()), createdAt: z.int() }),
      ),
      unlinked: z
        .array(rights.extend({ way: z.string() }))
        .describe('Keys and configured ids that are linked to nobody'),
    }),
  },
  setPerson: {
    input: z.strictObject({
      name: personName,
      role: rights.shape.role.optional().describe('`approver` for a new person'),
      personalities: z.array(slug).max(200).optional().describe('An empty list means all'),
      until: z
        .union([z.literal('never'), time], TIME_RULE)
        .optional()
        .describe('When their access ends'),
      ways: z.array(name).max(20).optional().describe('To add, such as `telegram:5002` or `email:ann@example.com`'),
      unlink: z.array(name).max(20).optional(),
    }),
    output: z.object({ name: z.string(), voided, warnings: cautions }),
  },
  removePerson: {
    input: z.strictObject({ name }),
    output: z.object({ removed: z.string(), voided, warnings: cautions }),
  },
  whoami: { input: none, output: principal },
} satisfies Record<Operation, { input: z.ZodObject; output: z.ZodObject }>;

export type Input<Name extends Operation> = z.output<(typeof SCHEMAS)[Name]['input']>;
export type Output<Name extends Operation> = z.output<(typeof SCHEMAS)[Name]['output']>;

/** The outbox as one principal sees it: the same whether it is reached through Redis or over HTTP. */
export type OutboxApi = {
  [Name in Operation]: (input: Input<Name>, signal?: AbortSignal) => Promise<Output<Name>>;
};

const PARSERS = new Map<Operation, z.ZodType>();

function parserOf(operation: Operation): z.ZodType {
  const { input } = SCHEMAS[operation];
  const forAgents = !ROUTES[operation].roles.includes('admin');
  const parser = PARSERS.get(operation) ?? (forAgents ? lenientForAgents(input) : lenient(input));
  PARSERS.set(operation, parser);
  return parser;
}

/** Checks an input's shape. Throws INVALID_INPUT, naming each field that is wrong. */
export function parseInput<Name extends Operation>(operation: Name, input: unknown): Input<Name> {
  const parsed = parserOf(operation).safeParse(input, { error: describeFault });
  if (parsed.success) return parsed.data as Input<Name>;
  const faults = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new OutboxError('INVALID_INPUT', faults.join('; ').slice(0, LIMITS.noteLength));
}

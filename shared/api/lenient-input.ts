// Models and no-code tools send a number for an id, a blank for a field that they do not mean, or an address with a name
// around it. What has one reading is rewritten here before the schema checks it, and the schema refuses the rest.
import { z } from 'zod';
import { isPlatform } from '../platforms/platform.ts';
import { isLosslessNumber, type LosslessNumber } from '../text/exact-json.ts';

type Fields = Record<string, unknown>;

const FILLER_WORD = /^\s*(0|false|null|nil|none|undefined|n\/a)\s*$/i;

/** A mail address with a display name. A name that holds an address or a bare comma could mean another recipient. */
const NAMED_MAILBOX = /^(?:"[^"@<>]*"\s*|[^"@<>,;]*)<([^<>\s]+)>$/;
/** How Slack and Discord write a link to a channel. */
const CHANNEL_MENTION = /^<#(\w+)(?:\|[^<>]*)?>$/;

/** Takes a number where the schema wants text, and the reverse. */
export function lenient<Schema extends z.ZodObject>(schema: Schema) {
  return z.preprocess((input, context) => (isFields(input) ? convertTypes(schema, input, context) : input), schema);
}

/**
 * The same for what an agent sends, where a filler also means absent and a target may be dressed up. An operator's
 * request gets neither: a pause of the bot "" must not become a pause of everything.
 */
export function lenientForAgents<Schema extends z.ZodObject>(schema: Schema) {
  return z.preprocess((input = {}, context) => {
    if (!isFields(input)) return input;
    const fields = convertTypes(schema, withoutFillers(schema, input), context);
    return 'target' in schema.shape ? withBareAddress(fields, context) : fields;
  }, schema);
}

function isFields(input: unknown): input is Fields {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

function fieldOf({ shape }: z.ZodObject, name: string): { required: boolean; type?: string } {
  if (!Object.hasOwn(shape, name)) return { required: false };
  const { def } = shape[name];
  return def.type === 'optional'
    ? { required: false, type: def.innerType.def.type }
    : { required: true, type: def.type };
}

function withoutFillers(schema: z.ZodObject, input: Fields): Fields {
  // Elsewhere such a word can be meant: a note, a mail's subject, a wait of 0 seconds.
  const wordIsFiller = ['thread', 'bot', 'expiresInSeconds', 'cursor', 'inReplyTo', 'cc', 'bcc', 'sendAt'];
  if (!/email/i.test(String(input.to ?? (input.platform || input.target)))) wordIsFiller.push('subject');

  function isFiller([name, value]: [string, unknown]): boolean {
    const { required, type } = fieldOf(schema, name);
    // A tool's arguments are data, whatever they hold.
    if (required || type === 'unknown') return false;
    // In a new revision these clear a field, while leaving it out keeps it.
    const clears =
      name === 'body' ||
      Array.isArray(value) ||
      (name === 'inReplyTo' && value === '') ||
      (name === 'sendAt' && value === null);
    if (clears && 'revision' in schema.shape) return false;
    // A bot's id can be a digit.
    if (name === 'bot' && value === '0') return false;
    if (typeof value === 'object' && !isLosslessNumber(value)) return Object.keys(value ?? {}).length === 0;
    return String(value).trim() === '' || (wordIsFiller.includes(name) && FILLER_WORD.test(String(value)));
  }
  return Object.fromEntries(Object.entries(input).filter((entry) => !isFiller(entry)));
}

function convertTypes(schema: z.ZodObject, input: Fields, context: z.RefinementCtx): Fields {
  function convert(name: string, value: unknown): unknown {
    const { type } = fieldOf(schema, name);
    if (type === 'array' && typeof value === 'string') return [value];
    if (type === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
    if (type === 'number' && (isLosslessNumber(value) || (typeof value === 'string' && /^\d+(\.\d+)?$/.test(value))))
      return Number(String(value));
    if (type !== 'string' || !(typeof value === 'number' || isLosslessNumber(value))) return value;
    if (mayHaveLostDigits(value)) {
      const message = 'this number is too large to be exact in JSON, and may have been rounded. Send it in quotes';
      context.addIssue({ code: 'custom', path: [name], message });
    }
    return String(value);
  }
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, convert(name, value)]));
}

/**
 * The sender may have rounded a large id before it wrote the request. Digits are trusted only if no double prints as
 * them: in full, at its shortest, or cut to 15 to 17 digits and padded with zeros.
 */
function mayHaveLostDigits(value: number | LosslessNumber): boolean {
  const digits = String(value);
  const double = Number(digits);
  if (Math.abs(double) <= Number.MAX_SAFE_INTEGER) return false;
  if (!/^-?\d+$/.test(digits) || !Number.isFinite(double)) return true;
  return digits.endsWith('0') || String(double) === digits || BigInt(double) === BigInt(digits);
}

function withBareAddress(fields: Fields, context: z.RefinementCtx): Fields {
  if (typeof fields.target !== 'string') return fields;
  let platform = typeof fields.platform === 'string' ? fields.platform.trim().toLowerCase() : fields.platform;
  let target = fields.target.trim();

  const prefix = /^(\w+):/.exec(target)?.[1]?.toLowerCase() ?? '';
  if (isPlatform(prefix)) {
    platform ||= prefix;
    target = target.slice(prefix.length + 1).trim();
    if (platform !== prefix)
      context.addIssue({ code: 'custom', path: ['target'], message: `it names ${prefix}, and "platform" does not` });
  }
  if (platform === 'email') target = NAMED_MAILBOX.exec(target)?.[1] ?? target.replace(/^mailto:(?=[^?]*$)/i, '');
  else target = CHANNEL_MENTION.exec(target)?.[1] ?? target;
  return { ...fields, platform, target };
}

// A tool call's arguments as a revision, whether the agent proposed them or a person edited them.
import { sha256 } from '../shared/content-hash.ts';
import { clip } from '../shared/describe.ts';
import { OutboxError } from '../shared/errors.ts';
import { type NewRevision, newRevision } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { canonicalJson } from '../shared/text/canonical-json.ts';
import { parseJson } from '../shared/text/exact-json.ts';
import { draftWarnings } from '../shared/text/warnings.ts';
import type { SourceFields } from './sources.ts';

type Sender = Pick<StoredItem, 'personality' | 'action'>;

/** The names that tools give to whom or where a call goes, in small letters and without `_` and `-`. */
const RECIPIENT_FIELD =
  /recipient|^(to|b?cc|(to|b?cc)(address|email|number)(e?s)?|(target|destination|channel|chat|room|conversation|user|email|phone|phonenumber|url)(id)?s?|session(key|id)|agentid)$/;
const RECIPIENT_LENGTH = 300;

const POST_FIELDS = [
  'format',
  'subject',
  'attachments',
  'inReplyTo',
  'cc',
  'bcc',
  'linkPreview',
  'mentions',
  'sendAt',
] as const;

/** A long text gives way to its start and its digest, which still tells it from any other. */
const shortened = (text: string) =>
  text.length > RECIPIENT_LENGTH ? clip(text, RECIPIENT_LENGTH - 100) + sha256(text) : text;

function recipientFields(value: unknown, isRecipient: (name: string) => boolean, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, field]) => {
    if (field === null || field === '') return [];
    const at = shortened(path + (/^[\w-]+$/.test(name) ? name : JSON.stringify(name)));
    if (isRecipient(name.toLowerCase().replace(/[_-]/g, ''))) return `${at}=${canonicalJson(field)}`;
    return recipientFields(field, isRecipient, `${at}.`);
  });
}

/** Every field that names a recipient, such as `cc="b@example.com" to="a@example.com"`. One more makes another scope. */
function recipientOf({ action }: Sender, text: string): string | undefined {
  const takesLabel = action.kind === 'tool' && action.tool === 'sessions_send';
  const isRecipient = (name: string) => RECIPIENT_FIELD.test(name) || (takesLabel && name === 'label');
  return shortened(recipientFields(parseJson(text), isRecipient).join(' ')) || undefined;
}

/** `text` is the arguments as canonical JSON. */
export function callRevision(sender: Sender, text: string): NewRevision {
  const warnings = draftWarnings(text);
  const { revision, content } = newRevision(sender, { text }, { warnings: warnings.length > 0 ? warnings : undefined });
  return { revision, content: { ...content, recipient: recipientOf(sender, text) } };
}

function parseTyped(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    throw invalid('The arguments are not valid JSON. Write all of them, with straight quotes, such as {"cents": 500}');
  }
}

const invalid = (fault: string) => new OutboxError('INVALID_INPUT', `${fault}. Nothing was changed.`);

/** An edit gives the arguments whole: as a value, or in `body` as the JSON that a person typed. */
export function editedCall(sender: Sender, before: string, edit: SourceFields & { arguments?: unknown }): NewRevision {
  const { arguments: given, body } = edit;
  if ((given === undefined) === (body === undefined) || POST_FIELDS.some((name) => edit[name] !== undefined))
    throw invalid('An edit of a tool call takes only its "arguments"');
  const text = canonicalJson(body === undefined ? given : parseTyped(body));
  if (before.startsWith('{') && !text.startsWith('{')) throw invalid('The arguments must stay a JSON object');
  return callRevision(sender, text);
}

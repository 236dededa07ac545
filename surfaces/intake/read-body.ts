// The forms that a webhook's body takes: JSON, a form with the JSON in one field, or Discord's plain fields and files.
import type { IncomingMessage } from 'node:http';
import { OutboxError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { Fields } from './payload.ts';
import { readAtMost } from './read-at-most.ts';
import type { IncomingFile } from './submission.ts';

/** Four times the longest text, which leaves room for its JSON. */
const PAYLOAD_BYTES = 4 * LIMITS.textBytes;

export interface Body {
  payload: Fields;
  files: IncomingFile[];
}

const malformed = (cause: string) => new OutboxError('INVALID_INPUT', cause);

const payloadTooLarge = () =>
  new OutboxError('TOO_LARGE', `A payload may be at most ${PAYLOAD_BYTES} bytes (256 KiB).`);

function parsePayload(json: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    // The parser's own message would quote the draft.
    throw malformed('The payload is not valid JSON. Check its quotes, and write a line break as \\n.');
  }
  return new Fields(value);
}

function payloadOfForm(fields: Record<string, string>): Fields {
  if (Object.values(fields).join('').length > PAYLOAD_BYTES) throw payloadTooLarge();
  const json = fields.payload ?? fields.payload_json;
  return json === undefined ? new Fields(fields) : parsePayload(json);
}

async function readMultipart(bytes: Buffer, type: string): Promise<Body> {
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData().catch(() => {
    throw malformed('The multipart body is cut short, or does not match its boundary.');
  });
  const fields: Record<string, string> = {};
  const uploads: [field: string, file: File][] = [];
  for (const [field, value] of form) {
    if (typeof value === 'string') fields[field] = value;
    // Some libraries give every part a file name.
    else if (field === 'payload_json') fields[field] = await value.text();
    else uploads.push([field, value]);
  }
  const payload = payloadOfForm(fields);
  const described = new Map(payload.list('attachments').map((one) => [`files[${one.text('id')}]`, one]));
  const files = uploads.map(async ([field, file]) => ({
    name: described.get(field)?.text('filename') || file.name,
    alt: described.get(field)?.text('description'),
    content: new Uint8Array(await file.arrayBuffer()),
  }));
  return { payload, files: await Promise.all(files) };
}

function readText(bytes: Buffer, type: string): Fields {
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1] ?? 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    throw malformed(`The body is not valid ${charset}. Send UTF-8, or name its charset in Content-Type.`);
  }
  // `curl -d` calls JSON a form, so the text itself decides.
  if (!/^[\w%[\]]+=/.test(text)) return parsePayload(text);
  return payloadOfForm(Object.fromEntries(new URLSearchParams(text)));
}

export async function readBody(request: IncomingMessage): Promise<Body> {
  const { 'content-type': type = '', 'content-length': length = 0 } = request.headers;
  const isMultipart = /^multipart\/form-data/i.test(type);
  const limit = PAYLOAD_BYTES + (isMultipart ? LIMITS.fileBytes : 0);
  const cutOff = () => Promise.reject(malformed('The body was cut off, and nothing was kept.'));
  const bytes = Number(length) > limit ? undefined : await readAtMost(request, limit).catch(cutOff);
  if (bytes) return isMultipart ? readMultipart(bytes, type) : { payload: readText(bytes, type), files: [] };
  throw isMultipart ? new OutboxError('TOO_LARGE', 'The files may be at most 25 MiB together.') : payloadTooLarge();
}

// Reads a request's body: JSON, a form, a multipart form with files, or a file's bare bytes.
import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { SeenFile, SeenRequest } from './stand-in.ts';

/** A file in a request's body. */
export class Upload {
  readonly name: string;
  readonly type: string | undefined;
  readonly bytes: number;
  readonly sha256: string;
  /** The first bytes, which tell what kind of file it is. */
  readonly head: Buffer;

  constructor(name: string, type: string | undefined, content: Buffer) {
    this.name = name;
    this.type = type;
    this.bytes = content.length;
    this.sha256 = createHash('sha256').update(content).digest('hex');
    this.head = Buffer.from(content.subarray(0, 32));
  }

  get imageType(): string | undefined {
    const start = this.head.toString('latin1');
    if (start.startsWith('\x89PNG')) return 'image/png';
    if (start.startsWith('\xff\xd8\xff')) return 'image/jpeg';
    return start.startsWith('WEBP', 8) ? 'image/webp' : undefined;
  }

  seenAs(shownAs: SeenFile['shownAs'], alt?: string): SeenFile {
    return { name: this.name, bytes: this.bytes, sha256: this.sha256, shownAs, alt };
  }
}

/** Some senders leave out the spaces and quotes that a stricter parser would insist on. */
function parameterOf(headers: string, name: string): string | undefined {
  const [, quoted, bare] = new RegExp(`; ?${name}=(?:"([^"]*)"|([^;\r]*))`).exec(headers) ?? [];
  return (quoted ?? bare)?.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function multipartFields(raw: Buffer, boundary: string): SeenRequest['body'] {
  const fields: SeenRequest['body'] = {};
  const delimiter = `\r\n--${boundary}`;
  for (let at = boundary.length + 2; raw.toString('latin1', at, at + 2) !== '--'; ) {
    const [contentAt, end] = [raw.indexOf('\r\n\r\n', at) + 4, raw.indexOf(delimiter, at)];
    if (end < 0) throw new Error('The form has no closing boundary.');
    const [headers, content] = [raw.toString('utf8', at, contentAt), raw.subarray(contentAt, end)];
    const filename = parameterOf(headers, 'filename');
    const type = /^content-type: ?(.*)/im.exec(headers)?.[1];
    fields[parameterOf(headers, 'name') ?? ''] =
      filename === undefined ? content.toString() : new Upload(filename, type, content);
    at = end + delimiter.length;
  }
  return fields;
}

/** Bare bytes become the field `file`. Rejects if the request is cut short. */
export async function readBody(http: IncomingMessage): Promise<SeenRequest['body']> {
  const raw = await buffer(http);
  const type = http.headers['content-type'] ?? '';
  if (type.startsWith('multipart/form-data')) return multipartFields(raw, parameterOf(type, 'boundary') ?? '');
  if (type === 'application/octet-stream') return { file: new Upload('', type, raw) };
  if (raw.length > 0 && type.includes('json')) return JSON.parse(raw.toString());
  return Object.fromEntries(new URLSearchParams(raw.toString()));
}

/** A form carries a nested argument as JSON. */
export function nested<Value>(value: unknown): Value | undefined {
  return typeof value === 'string' ? JSON.parse(value) : (value as Value);
}

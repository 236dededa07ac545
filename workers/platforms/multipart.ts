// A multipart form that streams its files. `FormData` takes only files that are wholly in memory or on disk.
import { randomUUID } from 'node:crypto';
import type { Attachment } from '../../shared/model/part.ts';
import type { ReadFile } from './adapter.ts';

/** A file's name as a Content-Disposition header holds it. */
export function quotedFileName(name: string): string {
  return `"${name.replace(/["\\\r\n]|%(?=[\da-f]{2})/gi, encodeURIComponent)}"`;
}

/** The headers and the body of a request. */
export function multipart(fields: Record<string, string | Attachment>, readFile: ReadFile) {
  const boundary = randomUUID();
  const pieces = Object.entries(fields).flatMap(([name, value]) => {
    const start = `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
    if (typeof value === 'string') return [`${start}\r\n\r\n${value}\r\n`];
    return [`${start}; filename=${quotedFileName(value.name)}\r\nContent-Type: ${value.type}\r\n\r\n`, value, '\r\n'];
  });
  pieces.push(`--${boundary}--\r\n`);

  async function* body(): AsyncGenerator<Uint8Array> {
    for (const piece of pieces) yield* typeof piece === 'string' ? [Buffer.from(piece)] : readFile(piece);
  }
  const length = pieces.reduce((sum, one) => sum + (typeof one === 'string' ? Buffer.byteLength(one) : one.bytes), 0);
  const headers = { 'content-type': `multipart/form-data; boundary=${boundary}`, 'content-length': String(length) };
  return { headers, body: body() };
}

// How files go in an email: all in the one message, with the images of a formatted mail shown below its text.
import { OutboxError } from '../errors.ts';
import { MIB } from '../file-size.ts';
import type { Attachment, Part } from '../model/part.ts';
import { totalBytes } from './file-layout.ts';

/** Gmail's limit, and in base64 just under Microsoft 365's default of 35 MB. */
const MAX_FILE_BYTES = 25 * MIB;
/** What mail programs draw in HTML. Outlook does not draw WebP. */
const INLINE_TYPES = ['image/png', 'image/jpeg', 'image/gif'];

export function contentIdOf({ sha256 }: Attachment, index: number): string {
  return `${index + 1}.${sha256.slice(0, 16)}@outbox`;
}

function imageTag(file: Attachment, index: number): string {
  if (!INLINE_TYPES.includes(file.type)) return '';
  const alt = (file.alt ?? file.name).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<p><img src="cid:${contentIdOf(file, index)}" alt="${alt}" style="max-width:100%"></p>`;
}

export function emailWithFiles([part = { text: '' }]: Part[], files: Attachment[]): Part[] {
  const bytes = totalBytes(files);
  if (bytes > MAX_FILE_BYTES) {
    const limit = `The files are ${bytes} bytes together, and an email's limit is ${MAX_FILE_BYTES} (25 MiB).`;
    throw new OutboxError('INVALID_INPUT', `${limit} Attach fewer, or link to them.`);
  }
  if (typeof part.markup !== 'string') return [{ ...part, files }];
  const images = files.map(imageTag).join('');
  return [{ ...part, files, markup: part.markup + images }];
}

// Turns the files that a model names into the attachments of a draft, uploading those that are not stored yet.
import { basename } from 'node:path';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { notQueued } from './failures.ts';

/** Has exactly one of `id`, `path`, `base64` and `text`. */
export type NamedFile = Partial<Record<'id' | 'path' | 'base64' | 'text' | 'name' | 'alt', string>>;

export interface Uploader {
  api: Pick<OutboxApi, 'upload'>;
  /** For a host key. */
  personality: string | undefined;
  /** The only places in which a path is read. */
  folders: string[];
}

function decode(base64: string): Buffer {
  const digits = base64.replace(/^data:[^,]*;base64,/i, '').replace(/\s/g, '');
  // Node would skip whatever is not base64, and make some other file of the rest.
  if (/[^\w+/=-]|=[^=]/.test(digits) || digits.length % 4 === 1)
    throw notQueued('The contents of a file are not base64');
  return Buffer.from(digits, 'base64');
}

async function idOf({ api, personality, folders }: Uploader, { id, path, base64, text, name }: NamedFile) {
  if ([id, path, base64, text].filter((way) => way !== undefined).length !== 1)
    throw notQueued('Each attachment takes exactly one of "id", "path", "base64" and "text"');
  if (id !== undefined) return id;
  if (path === undefined) {
    const content = base64 === undefined ? Buffer.from(text ?? '') : decode(base64);
    return (await api.upload({ name: name ?? (text ? 'file.txt' : 'file'), personality, content })).file.id;
  }
  if (/^(?!file:)\w+:\/\//i.test(path))
    throw notQueued('The outbox fetches no address. Download the file and attach that, or put the address in the text');
  const handle = await (await import('./local-files.ts')).openUnder(folders, path);
  try {
    const content = handle.createReadStream({ autoClose: false });
    return (await api.upload({ name: name ?? basename(path), personality, content })).file.id;
  } finally {
    await handle.close();
  }
}

export async function attachAll(uploader: Uploader, files: NamedFile[]): Promise<{ id: string; alt?: string }[]> {
  const attachments = [];
  for (const file of files) attachments.push({ id: await idOf(uploader, file), alt: file.alt });
  return attachments;
}

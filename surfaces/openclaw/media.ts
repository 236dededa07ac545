// The files in a call of OpenClaw's message tool, which has several names for each thing.
import { clip } from '../../shared/describe.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { attachAll, type NamedFile, type Uploader } from '../client/attach.ts';
import type { MediaLoader } from './host.ts';

type Fields = Record<string, unknown>;

const SOURCES = ['media', 'mediaUrl', 'mediaUrls', 'path', 'filePath', 'fileUrl'];
/** A stated type is ignored, since the outbox reads it from the bytes. */
export const MEDIA_FIELDS = [...SOURCES, 'buffer', 'filename', 'attachments', 'contentType', 'mimeType'];

/** A path, a data: URL or an address. */
export function fileAt(source: string): NamedFile {
  return /^data:/i.test(source) ? { base64: source } : { path: source };
}

function ownFiles(fields: Fields, name: unknown): NamedFile[] {
  const sources = new Set(SOURCES.flatMap((field) => fields[field] || []).map(String));
  const files = [...(fields.buffer ? [{ base64: String(fields.buffer) }] : []), ...[...sources].map(fileAt)];
  return files.map((file, index) => (name && index === 0 ? { ...file, name: String(name) } : file));
}

export function filesOf(params: Fields): NamedFile[] {
  const listed = [params.attachments ?? []].flat().map((entry) => ownFiles(Object(entry), Object(entry).name));
  const files = [...ownFiles(params, params.filename), ...listed.flat()];
  if (files.length <= LIMITS.attachments && listed.every(({ length }) => length > 0)) return files;
  const rule = `a message takes up to ${LIMITS.attachments} attachments, each with its "media"`;
  throw new OutboxError('INVALID_INPUT', `NOT sent, and nothing was queued: ${rule}.`);
}

/**
 * OpenClaw's own loader fetches an address, in OpenClaw's process and under its rules, as it would have for the send.
 * The outbox gets only the bytes, so what is approved cannot change afterwards.
 */
async function download(loader: MediaLoader, url: string) {
  try {
    return await loader.loadWebMedia(url, { maxBytes: LIMITS.fileBytes, optimizeImages: false, localRoots: [] });
  } catch (error) {
    const fault = `OpenClaw could not load the media (${clip(messageOf(error), 300)})`;
    const fix = 'Correct the address, attach the file itself, or put the address in the text.';
    throw new OutboxError('INVALID_INPUT', `NOT sent, and nothing was queued: ${fault}. ${fix}`);
  }
}

export async function attachMedia(uploader: Uploader, loader: MediaLoader, files: NamedFile[]) {
  const stored: NamedFile[] = [];
  for (const file of files) {
    if (!file.path || !/^https?:\/\//i.test(file.path)) {
      stored.push(file);
      continue;
    }
    const { buffer: content, fileName } = await download(loader, file.path);
    const name = file.name ?? fileName ?? 'file';
    stored.push({ id: (await uploader.api.upload({ name, personality: uploader.personality, content })).file.id });
  }
  return attachAll(uploader, stored);
}

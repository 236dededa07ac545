// The files in a call of OpenClaw's message tool, which has several names for each thing.
import { OutboxError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { NamedFile } from '../client/attach.ts';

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

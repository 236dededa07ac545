// A file's record. Its bytes are a list of pieces beside it; lua/parts/files.lua lists the keys.
import { OutboxError } from '../../shared/errors.ts';
import type { Attachment } from '../../shared/model/part.ts';
import type { Store } from '../store.ts';

export type FileFacts = Omit<Attachment, 'alt'>;

export interface StoredFile extends FileFacts {
  personality: string;
  pieces: number;
}

export function factsOf({ id, name, type, bytes, sha256 }: FileFacts): FileFacts {
  return { id, name, type, bytes, sha256 };
}

export async function findFiles(store: Store, ids: string[]): Promise<(StoredFile | undefined)[]> {
  if (ids.length === 0) return [];
  const records = await store.read((redis) => redis.mget(ids.map((id) => store.key(`file:${id}`))));
  return records.map((json) => (json ? JSON.parse(json) : undefined));
}

/** Also the answer for another personality's file, so that nobody can tell the two apart. */
export function noSuchFile(id: string): OutboxError {
  const rule = 'A file is kept for a day unless it is attached, and for 30 days after its last item ends';
  return new OutboxError('NOT_FOUND', `No file ${id}. ${rule}; upload it again.`);
}

export const FILE_JUST_DROPPED = 'An attached file is no longer in the store. Upload it again, or leave it out.';

/** The personality's files with these ids, as a revision names them. */
export async function resolveAttachments(
  store: Store,
  personality: string,
  wanted: Pick<Attachment, 'id' | 'alt'>[],
): Promise<Attachment[]> {
  const ids = wanted.map(({ id }) => id);
  const files = await findFiles(store, ids);
  return wanted.map(({ id, alt }, index) => {
    const file = files[index];
    if (file?.personality !== personality) throw noSuchFile(id);
    const { width, height } = file;
    return { ...factsOf(file), ...(width && { width, height }), ...(alt && { alt }) };
  });
}

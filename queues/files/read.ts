import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import type { Store } from '../store.ts';
import { type FileFacts, findFiles } from './stored-file.ts';

/** The stored bytes are gone, or are not the ones that the revision names. Trying again will not help. */
export class DamagedFileError extends Error {
  override readonly name = 'DamagedFileError';
}

const goneMessage = ({ name }: FileFacts) => `the file "${name}" is no longer in the store`;

export async function* checkedPieces(store: Store, file: FileFacts): AsyncGenerator<Buffer> {
  const key = store.key(`file-pieces:${file.id}`);
  const hash = createHash('sha256');
  for (let index = 0, read = 0; read < file.bytes; index++) {
    const piece = await store.read((redis) => redis.lindexBuffer(key, index));
    if (!piece) throw new DamagedFileError(goneMessage(file));
    read += piece.length;
    hash.update(piece);
    if (read >= file.bytes && hash.digest('hex') !== file.sha256)
      throw new DamagedFileError(`the stored bytes of the file "${file.name}" do not match its SHA-256`);
    yield piece;
  }
}

/**
 * The file's bytes. The last piece is given out only once the whole has matched the SHA-256, so no reader ever gets
 * a complete file with other bytes. Fails with DamagedFileError, or with UNAVAILABLE if the store does.
 */
export function openFile(store: Store, file: FileFacts): Readable {
  return Readable.from(checkedPieces(store, file), { objectMode: false });
}

/** Why these files cannot be sent, if the bytes of one are not all there. It does not read them. */
export async function missingFileProblem(store: Store, files: FileFacts[]): Promise<string | undefined> {
  const ids = files.map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const [records, counts] = await Promise.all([
    findFiles(store, ids),
    store.read((redis) => Promise.all(ids.map((id) => redis.llen(store.key(`file-pieces:${id}`))))),
  ]);
  const missing = files.find(({ sha256 }, at) => records[at]?.sha256 !== sha256 || records[at].pieces !== counts[at]);
  return missing && goneMessage(missing);
}

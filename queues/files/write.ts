// Bytes go into Redis a piece at a time, so that no command is large and no upload is ever held whole in memory.
import { createHash, randomBytes } from 'node:crypto';
import { OutboxError } from '../../shared/errors.ts';
import { checkFileSize, MIB } from '../../shared/file-size.ts';
import type { Outbox } from '../outbox.ts';
import type { StoredFile } from './stored-file.ts';

/** A little under 256 KiB: Redis adds a header, and its allocator would round anything above that up by a quarter. */
const PIECE_BYTES = 256 * 1024 - 64;
/** What a file's record and indexes count as, so that the limit also bounds the number of tiny files. */
const MIN_COUNTED_BYTES = 1024;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Received extends Pick<StoredFile, 'bytes' | 'sha256'> {
  /** The first piece. */
  opening: Buffer;
}

async function* inPieces(content: Bytes): AsyncGenerator<Buffer> {
  let [piece, filled] = [Buffer.allocUnsafe(PIECE_BYTES), 0];
  for await (const chunk of content) {
    for (let at = 0; at < chunk.length; ) {
      const slice = chunk.subarray(at, at + PIECE_BYTES - filled);
      piece.set(slice, filled);
      at += slice.length;
      filled += slice.length;
      if (filled < PIECE_BYTES) continue;
      yield piece;
      [piece, filled] = [Buffer.allocUnsafe(PIECE_BYTES), 0];
    }
  }
  if (filled > 0) yield piece.subarray(0, filled);
}

interface Answer {
  refusal?: 'full' | 'lapsed';
}

function throwIfRefused({ refusal }: Answer, limitMiB: number): void {
  if (refusal === 'lapsed')
    throw new OutboxError('UNAVAILABLE', 'The upload stalled, and what had arrived was dropped. Upload it again.');
  if (refusal !== 'full') return;
  const fix =
    'An operator can raise limits.fileStoreMiB, or free the files of finished items with `ethos outbox prune`';
  throw new OutboxError('FILE_STORE_FULL', `The file store (${limitMiB} MiB) has no room for this file. ${fix}.`);
}

/** Stores the bytes as the file that `identify` makes of them. If anything throws, nothing is kept. */
export async function writeFile(
  { store, config }: Outbox,
  content: Bytes,
  identify: (received: Received) => Promise<Omit<StoredFile, 'pieces'>>,
): Promise<StoredFile> {
  const limitMiB = config.current().limits.fileStoreMiB;
  const upload = `upload_${randomBytes(12).toString('hex')}`;
  const hash = createHash('sha256');
  let opening: Buffer = Buffer.alloc(0);
  let [bytes, pieces] = [0, 0];
  try {
    for await (const piece of inPieces(content)) {
      const size = pieces > 0 ? piece.length : Math.max(piece.length, MIN_COUNTED_BYTES);
      if (pieces === 0) opening = piece;
      bytes += piece.length;
      checkFileSize(bytes);
      hash.update(piece);
      const args = { upload, index: pieces++, size, limit: limitMiB * MIB };
      throwIfRefused(await store.run<Answer>('files/append', args, piece), limitMiB);
    }
    const file = { ...(await identify({ bytes, sha256: hash.digest('hex'), opening })), pieces };
    throwIfRefused(await store.commit<Answer>('files/finish', { upload, file }), limitMiB);
    return file;
  } catch (error) {
    // If the store cannot be reached now, the sweep drops the pieces.
    await store.run('files/discard', { upload }).catch(() => {});
    throw error;
  }
}

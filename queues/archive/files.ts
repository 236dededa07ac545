// Files in a backup: each one's record, then its bytes as base64, a piece to a line.
import { checkedPieces, DamagedFileError, missingFileProblem } from '../files/read.ts';
import { findFiles } from '../files/stored-file.ts';
import { writeFile } from '../files/write.ts';
import type { Outbox } from '../outbox.ts';
import { scanKeys } from '../scan.ts';
import type { Store } from '../store.ts';
import type { FileRecord } from './records.ts';
import type { Problem } from './restore-items.ts';

export async function* fileRecords(store: Store, onDamaged: (file: Problem) => void): AsyncGenerator<FileRecord> {
  for await (const ids of scanKeys(store, store.key('file:'))) {
    for (const file of (await findFiles(store, ids)).filter((found) => found !== undefined)) {
      yield { file };
      try {
        for await (const piece of checkedPieces(store, file)) yield { piece: piece.toString('base64') };
      } catch (error) {
        // One file must not cost the whole backup. It is left short, so that a restore refuses it.
        if (!(error instanceof DamagedFileError)) throw error;
        // A file that was swept or pruned while it was read is not damaged.
        if ((await findFiles(store, [file.id]))[0]) onDamaged({ id: file.id, problem: error.message });
      }
    }
  }
}

export interface FilesRestored {
  imported: number;
  damaged: Problem[];
}

/** Stores each file whose bytes match its SHA-256, unless the store has it. It is kept a day, or as its items need. */
export async function restoreFiles(outbox: Outbox, records: AsyncIterator<FileRecord>): Promise<FilesRestored> {
  const done: FilesRestored = { imported: 0, damaged: [] };
  let next = await records.next();

  async function* piecesUpToNextFile(): AsyncGenerator<Buffer> {
    for (next = await records.next(); !next.done && 'piece' in next.value; next = await records.next())
      yield Buffer.from(next.value.piece, 'base64');
  }

  while (!next.done) {
    const record = next.value;
    if (!('file' in record && (await missingFileProblem(outbox.store, [record.file])))) {
      next = await records.next();
      continue;
    }
    const { file } = record;
    try {
      await writeFile(outbox, piecesUpToNextFile(), async ({ bytes, sha256 }) => {
        if (sha256 === file.sha256 && bytes === file.bytes) return file;
        throw new DamagedFileError(`the bytes of "${file.name}" do not match its SHA-256`);
      });
      done.imported++;
    } catch (error) {
      if (!(error instanceof DamagedFileError)) throw error;
      done.damaged.push({ id: file.id, problem: error.message });
    }
  }
  return done;
}

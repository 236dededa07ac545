// A part's files on their way out: the check of their bytes, and the time that sending them may take.
import { finished } from 'node:stream/promises';
import { DamagedFileError, openFile } from '../../queues/files/read.ts';
import type { Store } from '../../queues/store.ts';
import { MIB } from '../../shared/file-size.ts';
import type { RecheckFailure } from '../../shared/gate/recheck.ts';
import type { Post } from '../../shared/model/post.ts';
import { totalBytes } from '../../shared/platforms/file-layout.ts';
import { withDeadline } from '../deadline.ts';
import type { ReadFile } from '../platforms/adapter.ts';

/** What a slow link, of about 100 KiB a second, carries in the time that a call without files is given. */
const BYTES_PER_CALL_TIME = 3 * MIB;

export function fileReader(store: Store): ReadFile {
  return (file) => openFile(store, file);
}

/** Reads every byte, so that a lost or damaged file fails the item before an attempt opens. */
export async function checkBytes(store: Store, files: Post['files'] = []): Promise<RecheckFailure | undefined> {
  try {
    for (const file of files) await finished(openFile(store, file).resume());
    return undefined;
  } catch (error) {
    if (!(error instanceof DamagedFileError)) throw error;
    return { kind: 'fail', cause: `${error.message}; not sent. Attach it again.` };
  }
}

/** The deadline of a call that carries these files. Since that may be minutes away, `stop` also ends the call. */
export function withUploadDeadline<Result>(
  { windows }: Store,
  files: Post['files'],
  stop: AbortSignal,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  if (!files) return withDeadline(windows.platformCallMs, work);
  const ms = windows.platformCallMs * (1 + totalBytes(files) / BYTES_PER_CALL_TIME);
  return withDeadline(ms, (deadline) => work(AbortSignal.any([deadline, stop])));
}

// Under `appendfsync always` Redis exits when a write fails. On a full disk it would load its data, exit at the first
// write and be started again, without end. So it is started only once the disk has room.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unreachable } from './unreachable.ts';

export const PROBE_FILE = 'space-probe';

/** More than the largest single write, so that a server which is started can take the write that stopped the last. */
const NEEDED_MIB = 2;

/** Tests by writing, since a count of free blocks knows nothing of quotas. */
export function requireDiskSpace(folder: string): void {
  const probe = join(folder, PROBE_FILE);
  try {
    try {
      writeFileSync(probe, Buffer.alloc(NEEDED_MIB * 2 ** 20), { mode: 0o600 });
    } finally {
      writeFileSync(probe, '');
    }
  } catch (error) {
    if (!['ENOSPC', 'EDQUOT'].includes(Object(error).code)) throw error;
    const fix = `Free at least ${NEEDED_MIB} MiB there, without deleting the store's own files. It then starts by itself.`;
    throw unreachable(`the embedded store in ${folder}`, 'its disk is full', fix);
  }
}

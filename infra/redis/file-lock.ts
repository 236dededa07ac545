// The kernel's flock(2), which Node does not expose. A lock belongs to an open file, so a child process can inherit
// it, and it ends with its last holder however that dies: there is no stale lock to detect or break.
import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';

type LockMode = 'shared' | 'exclusive';

const OPEN = constants.O_RDWR | constants.O_CREAT;
/** O_SHLOCK and O_EXLOCK of <fcntl.h> on macOS and the BSDs. */
const LOCK_ON_OPEN = { shared: 0x10, exclusive: 0x20 };

/** A descriptor that holds the lock until it is closed, or undefined if another holder is in the way. */
export function tryLock(path: string, mode: LockMode): number | undefined {
  return process.platform === 'linux' ? lockWithProgram(path, mode) : lockOnOpen(path, mode);
}

function lockWithProgram(path: string, mode: LockMode): number | undefined {
  const isShared = hasNotedHolder(path);
  if (isShared && mode === 'exclusive') return undefined;
  const fd = openSync(path, OPEN, 0o600);
  const { status, error, stderr } = spawnSync('flock', ['-n', mode === 'shared' ? '-s' : '-x', '3'], {
    stdio: ['ignore', 'ignore', 'pipe', fd],
    // flock is part of the base system, which a service's or a cron job's PATH may leave out.
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
  if (status === 0 && mode === 'shared' && !isShared) noteHolder(fd);
  if (status === 0) return fd;
  closeSync(fd);
  if (error || stderr.length > 0) throw new Error(`cannot lock ${path}: ${error?.message ?? String(stderr).trim()}`);
  return undefined;
}

/** Writes into the lock's file where /proc shows this holder. On a full disk there is no note, which only costs time. */
function noteHolder(fd: number): void {
  try {
    writeFileSync(fd, `${process.pid} ${fd}\n`);
  } catch {}
}

/**
 * Whether the holder that the file names has a shared lock on it now, which saves running `flock` only to be refused.
 * The note says where to look and the kernel gives the answer, so a stale note or a reused pid misleads nobody.
 */
function hasNotedHolder(path: string): boolean {
  try {
    const [, pid, fd] = /^(\d+) (\d+)\n/.exec(readFileSync(path, 'utf8')) ?? [];
    if (!pid) return false;
    const [file, held] = [statSync(path), statSync(`/proc/${pid}/fd/${fd}`)];
    const locks = readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8');
    return file.dev === held.dev && file.ino === held.ino && /FLOCK +ADVISORY +READ/.test(locks);
  } catch {
    return false;
  }
}

function lockOnOpen(path: string, mode: LockMode): number | undefined {
  try {
    return openSync(path, OPEN | constants.O_NONBLOCK | LOCK_ON_OPEN[mode], 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
    throw error;
  }
}

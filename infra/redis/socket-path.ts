import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** The size of `sun_path` on macOS, its closing NUL included. Linux allows 108. */
const SOCKET_PATH_BYTES = 104;

export interface SocketPath {
  path: string;
  /** Makes `path` lead to the socket. Call it before each connection: systems sweep old files out of /tmp. */
  prepare(): void;
  remove(): void;
}

/** A path to `socket` that is short enough to connect to: itself, or a link in a private folder. */
export function shortSocketPath(socket: string): SocketPath {
  if (Buffer.byteLength(socket) < SOCKET_PATH_BYTES) return { path: socket, prepare() {}, remove() {} };
  // Not os.tmpdir(), which may itself be too long.
  const folder = `/tmp/ethos-${randomBytes(8).toString('hex')}`;
  const path = join(folder, 'redis.sock');
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const prepare = () => {
    if (lstatSync(path, { throwIfNoEntry: false })?.uid === process.geteuid?.()) return;
    remove();
    mkdirSync(folder, { mode: 0o700 });
    symlinkSync(socket, path);
  };
  return { path, prepare, remove };
}

// Opens a path that a model gave, but only if it leads to a regular file under a folder that the operator named.
import { constants, type FileHandle, open, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { clip } from '../../shared/describe.ts';
import { notQueued } from './failures.ts';

/** Settings in a JSON file have passed through no shell. */
const withHome = (path: string) => path.replace(/^~(?=\/|$)/, homedir);

/** Where an open file really is. A folder on the way to it may have been swapped for a link while it was being opened. */
async function locationOf(handle: FileHandle, path: string): Promise<string> {
  if (process.platform === 'linux') return realpath(`/proc/self/fd/${handle.fd}`);
  const real = await realpath(path);
  const [opened, found] = await Promise.all([handle.stat(), stat(real)]);
  return opened.dev === found.dev && opened.ino === found.ino ? real : '';
}

async function openInside(roots: string[], path: string): Promise<FileHandle | undefined> {
  const isInside = (real: string) => roots.some((root) => real.startsWith(root.endsWith(sep) ? root : root + sep));
  const real = await realpath(path);
  if (!isInside(real)) return undefined;
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const handle = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const location = await locationOf(handle, real).catch(() => '');
  if (isInside(location) && (await handle.stat()).isFile()) return handle;
  await handle.close();
  return undefined;
}

/** A relative path is looked for in each folder. Every failure reads the same, so that it tells nothing of the disk. */
export async function openUnder(folders: string[], given: string): Promise<FileHandle> {
  const found = await Promise.all(folders.map((folder) => realpath(withHome(folder)).catch(() => [])));
  const roots = found.flat();
  const path = given.startsWith('file:///') ? fileURLToPath(given) : withHome(given);
  for (const candidate of new Set(roots.map((root) => resolve(root, path)))) {
    const handle = await openInside(roots, candidate).catch(() => undefined);
    if (handle) return handle;
  }
  const fault =
    folders.length > 0
      ? `"${clip(given, 200)}" is not a readable file under ${folders.join(' or ')}`
      : 'No path is read here, since the operator has named no folder for files. Give the contents instead';
  throw notQueued(fault);
}

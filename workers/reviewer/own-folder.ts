// A draft can talk a model into asking for any path, and what is read goes to the model's provider.
// So every read passes `locate`, which judges both the path as asked and the path that it really leads to.
import { constants } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_ENTRIES = 1000;

/** Dotfiles, `..`, and the MCP settings with any backup of them: that is where credentials are kept. */
const FORBIDDEN_NAME = /^\.|^#?mcp\.ya?ml/i;

/** Its message names no path outside the folder, so the model may see it. */
class Unreadable extends Error {}

function isForbidden(path: string): boolean {
  return isAbsolute(path) || path.split(/[/\\]/).some((name) => name !== '.' && FORBIDDEN_NAME.test(name));
}

async function locate(folder: string, path: string): Promise<string> {
  if (isForbidden(path)) throw new Unreadable('is off limits');
  const root = await realpath(folder);
  const real = await realpath(join(root, path));
  if (isForbidden(relative(root, real))) throw new Unreadable('is a link to something off limits');
  return real;
}

export async function readOwnFile(folder: string, path: string): Promise<string> {
  try {
    return await readText(await locate(folder, path));
  } catch (error) {
    if (error instanceof Unreadable) throw new Error(`${path} ${error.message}`);
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${path} ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}`);
  }
}

async function readText(path: string): Promise<string> {
  // Without O_NONBLOCK, opening a FIFO waits for a writer for ever.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Unreadable('is not a regular file');
    if (stats.size > MAX_FILE_BYTES) throw new Unreadable('is larger than 1 MiB');
    const text = new TextDecoder().decode(await file.readFile());
    if (text.includes('\0')) throw new Unreadable('is not UTF-8 text');
    return text;
  } finally {
    await file.close();
  }
}

/** The readable files under `start`, shallowest first. `complete` is false when there were too many to go through. */
export async function listOwnFiles(folder: string, start: string): Promise<{ paths: string[]; complete: boolean }> {
  const paths: string[] = [];
  const entered = new Set<string>();
  const queue = [join(start)];
  for (const [index, path] of queue.entries()) {
    if (index > MAX_ENTRIES) return { paths, complete: false };
    try {
      const real = await locate(folder, path);
      const stats = await stat(real);
      if (stats.isFile()) paths.push(path);
      if (!stats.isDirectory() || entered.has(real)) continue;
      entered.add(real);
      for (const name of (await readdir(real)).sort()) queue.push(join(path, name));
    } catch {
      // What may not be read is not listed either.
    }
  }
  return { paths, complete: true };
}

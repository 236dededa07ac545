import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fail } from './findings.ts';

const MAX_FILE_BYTES = 1024 * 1024;

type Found = { content?: string; fault?: string };

/**
 * Reads a state directory and remembers every answer, "not there" included. Change is judged by content, since
 * timestamps and file events both miss edits on bind mounts, network volumes and swapped symlinks.
 */
export class StateFiles {
  readonly stateDir: string;
  readonly #seen = new Map<string, { path: string; look: () => Found; found: Found }>();

  constructor(stateDir: string) {
    this.stateDir = resolve(stateDir);
  }

  /** Undefined when there is no such file. Throws when there is one that cannot be read. */
  text(file: string): string | undefined {
    const text = this.#read(file, 'file', readText);
    if (text?.includes('\0')) fail({ file, line: 1 }, 'this is not UTF-8 text (UTF-16, perhaps). Save it as UTF-8.');
    return text?.replace(/^\ufeff/, '');
  }

  /** The names in a folder, sorted, without hidden ones. Anything but a folder has none. */
  names(folder: string): string[] {
    return this.#read(folder, 'folder', readNames)?.split('/').filter(Boolean) ?? [];
  }

  changed(): boolean {
    return [...this.#seen.values()].some(({ look, found }) => {
      const now = look();
      return now.content !== found.content || now.fault !== found.fault;
    });
  }

  /** When any of what was read was last written. A file that has been removed shows in the time of its folder. */
  modifiedAt(): number {
    const timeOf = (path: string): number => {
      try {
        return statSync(path).mtimeMs;
      } catch {
        return path.startsWith(this.stateDir) && path !== this.stateDir ? timeOf(dirname(path)) : 0;
      }
    };
    return [...this.#seen.values()].reduce((newest, { path }) => Math.max(newest, timeOf(path)), 0);
  }

  #read(file: string, kind: string, read: (path: string) => Found): string | undefined {
    const path = resolve(this.stateDir, file);
    const look = () => lookAt(path, read);
    const seen = this.#seen.get(`${kind}:${file}`) ?? { path, look, found: look() };
    this.#seen.set(`${kind}:${file}`, seen);
    if (seen.found.fault) fail({ file }, seen.found.fault);
    return seen.found.content;
  }
}

function lookAt(path: string, read: (path: string) => Found): Found {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ? read(path) : {};
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return { fault: 'this is a link to nothing. Restore its target, or remove the link.' };
    return { fault: `cannot be read (${code}). Check the path, its owner and its permissions.` };
  }
}

function readText(path: string): Found {
  const stats = statSync(path);
  if (!stats.isFile()) return { fault: 'this is not a file. Put a text file in its place.' };
  if (stats.size > MAX_FILE_BYTES) return { fault: 'this file is larger than the limit of 1 MiB.' };
  return { content: readFileSync(path, 'utf8') };
}

function readNames(path: string): Found {
  if (!statSync(path).isDirectory()) return {};
  const names = readdirSync(path).filter((name) => !name.startsWith('.'));
  return { content: names.sort().join('/') };
}

import { accessSync, constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { OutboxError } from '../../shared/errors.ts';

const SERVER_PROGRAMS = ['valkey-server', 'redis-server'];

/** The full path of a Redis-compatible server on `searchPath`: `preferred` if it is there, else any. */
export function findServerProgram(searchPath: string | undefined, preferred?: string): string {
  const folders = searchPath?.split(delimiter).filter(Boolean) ?? [];
  const names = SERVER_PROGRAMS.toSorted((a, b) => Number(b === preferred) - Number(a === preferred));
  const program = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isExecutable);
  if (program) return program;
  throw new OutboxError(
    'UNAVAILABLE',
    'Neither valkey-server nor redis-server is on PATH, so nothing was sent. ' +
      'Install one ("sudo apt-get install redis-server" or "brew install valkey"), or set REDIS_URL.',
  );
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

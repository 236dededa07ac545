import { existsSync, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const LOG_FILE = 'redis.log';

/** Each start of the server begins a new log. The one before is kept, since it says why a server crashed. */
export function openNewLog(folder: string): number {
  const path = join(folder, LOG_FILE);
  if (existsSync(path)) renameSync(path, `${path}.1`);
  return openSync(path, 'w', 0o600);
}

export function readLog(folder: string): string {
  const path = join(folder, LOG_FILE);
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
}

export function loggedWithin(folder: string, ms: number): boolean {
  const log = statSync(join(folder, LOG_FILE), { throwIfNoEntry: false });
  return log !== undefined && Math.abs(Date.now() - log.mtimeMs) < ms;
}

import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { openStore } from './scratch.ts';

const TRANSACTION = '*1\r\n$5\r\nMULTI\r\n*2\r\n$4\r\nINCR\r\n$4\r\ntorn\r\n*1\r\n$4\r\nEXEC\r\n';

export const serverPid = (stateDir) => Number(readFileSync(join(stateDir, 'outbox/redis.pid'), 'utf8'));

export function appendOnlyFile(stateDir) {
  const files = readdirSync(join(stateDir, 'outbox'), { recursive: true });
  return join(stateDir, 'outbox', String(files.findLast((file) => String(file).endsWith('.aof'))));
}

/** Tears a transaction inside a command, between commands and inside its EXEC, while two users share the server. */
export async function crashWithTornWrites() {
  const stateDir = scratchFolder();
  const [{ redis }] = await Promise.all([openStore({}, stateDir), openStore({}, stateDir)]);
  for (const tear of [5, 25, 39, 45, TRANSACTION.length - 1]) {
    const acknowledged = await redis.incr('kept');
    appendFileSync(appendOnlyFile(stateDir), TRANSACTION.slice(0, tear));
    process.kill(serverPid(stateDir), 'SIGKILL');
    await new Promise((resolve) => redis.once('ready', resolve));
    expect(await redis.mget('kept', 'torn')).toEqual([String(acknowledged), null]);
  }
}

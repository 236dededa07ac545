// A power cut can tear the last write of the append-only file. It was never acknowledged, so it may be dropped, but
// not by the server's own `aof-load-truncated`: that leaves the first half of a torn MULTI in the file (Redis 7.0,
// Valkey 9.1). The next load then applies half a transition, or discards acknowledged writes that came after it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export function reportsTornTail(serverLog: string): boolean {
  return serverLog.includes('Unexpected end of file reading the append only file');
}

/** Cuts the file back to its last whole transaction. `lock` must hold the folder's files. */
export async function trimTornTail(folder: string, program: string, lock: number): Promise<void> {
  const file = lastAppendOnlyFile(folder);
  const { copyFile } = await import('node:fs/promises');
  await copyFile(file, join(folder, 'before-trim.bak'));
  // The server's program is also the repair tool, when it is called by that name.
  const argv0 = basename(program).replace('server', 'check-aof');
  const tool = spawn(program, ['--fix', file], { argv0, stdio: ['pipe', 'ignore', 'ignore', lock] });
  // It asks before it cuts. If it fails, the next start says what is wrong.
  tool.stdin?.on('error', () => {}).end('y\n');
  await once(tool, 'exit');
}

function lastAppendOnlyFile(folder: string): string {
  const manifest = join(folder, 'appendonlydir/appendonly.aof.manifest');
  // Redis 6 keeps one file.
  if (!existsSync(manifest)) return join(folder, 'appendonly.aof');
  const names = readFileSync(manifest, 'utf8').match(/(?<=^file )\S+/gm);
  return join(folder, 'appendonlydir', String(names?.at(-1)));
}

import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, OutboxError } from '../../shared/errors.ts';

/**
 * Writes every file beside its target, and only then renames them in order, so a full disk or a missing permission
 * changes none. A new file is private. An existing one keeps its mode, and a symbolic link to it stays a link.
 */
export function replaceFiles(files: ReadonlyMap<string, string | Buffer>): void {
  const staged = new Map<string, string>();
  try {
    for (const [path, content] of files) {
      const exists = existsSync(path);
      const target = exists ? realpathSync(path) : path;
      const copy = join(dirname(target), `.${basename(target)}.${randomBytes(4).toString('hex')}`);
      mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
      staged.set(copy, target);
      writeFileSync(copy, content, { flag: 'wx', mode: 0o600, flush: true });
      if (exists) chmodSync(copy, statSync(target).mode);
    }
    for (const [copy, target] of staged) renameSync(copy, target);
  } catch (cause) {
    for (const copy of staged.keys()) rmSync(copy, { force: true });
    const fix = 'Check that path, its permissions and the free space.';
    throw new OutboxError('INVALID_INPUT', `Cannot write a file: ${messageOf(cause)}. ${fix}`, { cause });
  }
}

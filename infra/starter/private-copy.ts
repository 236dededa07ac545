import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { packagePath } from '../../shared/package-path.ts';

export function starterPath(...segments: string[]): string {
  return packagePath('infra', 'starter', 'files', ...segments);
}

/**
 * Copies a file or a folder to a path that is free, for its owner's eyes only. A folder appears whole or not at all:
 * a personality that a running host saw before its config.yaml had arrived would not be gated.
 */
export function copyPrivately(source: string, target: string): void {
  let staging: string | undefined;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    if (statSync(source).isFile()) {
      copyFile(source, target);
    } else {
      staging = mkdtempSync(join(dirname(target), '.copy-'));
      copyContents(source, staging);
      renameSync(staging, target);
    }
  } catch (cause) {
    if (staging) rmSync(staging, { recursive: true, force: true });
    const fix = 'Check that path and its permissions, or set ETHOS_STATE_DIR to a directory that you can write to.';
    throw new OutboxError('INVALID_INPUT', `Cannot create ${target}: ${messageOf(cause)}. ${fix}`, { cause });
  }
}

function copyFile(source: string, target: string): void {
  writeFileSync(target, readFileSync(source), { flag: 'wx', mode: 0o600 | (statSync(source).mode & 0o100) });
}

function copyContents(source: string, target: string): void {
  // Kubernetes keeps a second copy of a mounted folder's files under names that start with two dots.
  for (const name of readdirSync(source).filter((name) => !name.startsWith('..'))) {
    const [from, to] = [join(source, name), join(target, name)];
    const stats = statSync(from);
    if (stats.isFile()) copyFile(from, to);
    if (!stats.isDirectory()) continue;
    mkdirSync(to, { mode: 0o700 });
    copyContents(from, to);
  }
}

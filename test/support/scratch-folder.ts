import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export function writeFiles(root, files, options = {}) {
  for (const [path, content] of Object.entries<string | Buffer>(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, options);
  }
}

/** A process that is still ending may add a file meanwhile. `rm` lists the folder again on each retry; `rmSync` does not. */
export const removeFolder = (path) => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** A folder that holds `files` and lasts for one test. They are executable, so that one can stand in for a program. */
export function scratchFolder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'ethos-'));
  onTestFinished(() => removeFolder(root));
  writeFiles(root, files, { mode: 0o755 });
  return root;
}

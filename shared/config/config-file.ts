import { join } from 'node:path';
import { fail } from './findings.ts';
import { readKeyLines } from './key-lines.ts';
import { looksLikePolicy } from './outbound-policy.ts';
import { Settings } from './settings.ts';
import type { StateFiles } from './state-files.ts';

const MISNAMED = /^\s*config(\.ya?ml){1,2}(\.txt)?\s*$/i;

/** A folder's config.yaml, if it has one. A file saved under nearly that name is refused, not passed over. */
export function readConfigFile(files: StateFiles, folder: string): Settings | undefined {
  const file = join(folder, 'config.yaml');
  const text = files.text(file);
  for (const name of files.names(folder).filter((name) => name !== 'config.yaml' && MISNAMED.test(name))) {
    const other = join(folder, name);
    const otherText = files.text(other) ?? '';
    // Where file names ignore case, `Config.yaml` is the very file that was just read.
    if (otherText === text) continue;
    const policy = readKeyLines(other, otherText).find(looksLikePolicy);
    if (text === undefined || policy) {
      fail({ file: other, line: policy?.line ?? 1 }, 'a file of this name is not read. Did you mean "config.yaml"?');
    }
  }
  return text === undefined ? undefined : new Settings(readKeyLines(file, text));
}

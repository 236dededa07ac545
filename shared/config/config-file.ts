import { join } from 'node:path';
import { fail } from './findings.ts';
import { readKeyLines } from './key-lines.ts';
import { looksLikePolicy } from './outbound-policy.ts';
import { Settings } from './settings.ts';
import { nearest } from './spelling.ts';
import type { StateFiles } from './state-files.ts';

const MISNAMED = /^config(\.ya?ml){1,2}(\.txt)?$/i;
const SETTINGS_FILE = /^([\w-]+)(\.(ya?ml|json|toml|txt))+$/i;
const LIKELY_STEMS = ['config', 'policy', 'outbound_policy', 'personality'];

/** A folder's config.yaml, if it has one. A file saved under nearly that name is refused, not passed over. */
export function readConfigFile(files: StateFiles, folder: string): Settings | undefined {
  const file = join(folder, 'config.yaml');
  const text = files.text(file);
  for (const name of files.names(folder).filter(mayBeMeantAsConfig)) {
    const other = join(folder, name);
    const otherText = files.text(other) ?? '';
    // Where file names ignore case, `Config.yaml` is the very file that was just read.
    if (otherText === text) continue;
    const policy = readKeyLines(other, otherText).find(looksLikePolicy);
    if (policy || (text === undefined && MISNAMED.test(name.trim()))) {
      fail({ file: other, line: policy?.line ?? 1 }, 'a file of this name is not read. Did you mean "config.yaml"?');
    }
  }
  return text === undefined ? undefined : new Settings(readKeyLines(file, text));
}

function mayBeMeantAsConfig(name: string): boolean {
  const stem = SETTINGS_FILE.exec(name.trim())?.[1];
  return name !== 'config.yaml' && stem !== undefined && nearest(stem, LIKELY_STEMS, 1) !== undefined;
}

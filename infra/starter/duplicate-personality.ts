import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { quoted } from '../../shared/config/findings.ts';
import { StateFiles } from '../../shared/config/state-files.ts';
import { ID_RULE, isId } from '../../shared/config/values.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { copyPrivately, starterPath } from './private-copy.ts';

/** Copies a personality of the state directory, or else a starter, and returns the new folder. */
export function duplicatePersonality(stateDir: string, from: string, id: string): string {
  const invalid = [from, id].find((name) => !isId(name));
  if (invalid !== undefined) {
    throw new OutboxError('INVALID_INPUT', `${quoted(invalid)} is not a personality id. Use up to 128 ${ID_RULE}.`);
  }
  const available = new Map([...personalitiesIn(starterPath()), ...personalitiesIn(stateDir)]);
  const source = available.get(from);
  if (!source) {
    const ids = [...available.keys()].sort().join(', ');
    throw new OutboxError('NOT_FOUND', `There is no personality "${from}" to copy. Choose one of: ${ids}.`);
  }
  const folder = resolve(stateDir, 'personalities', id);
  if (existsSync(folder)) {
    throw new OutboxError('CONFLICT', `${folder} already exists, and nothing was changed. Choose another id.`);
  }
  copyPrivately(source, folder);
  return folder;
}

function personalitiesIn(root: string): [id: string, folder: string][] {
  let ids: string[];
  try {
    ids = new StateFiles(root).names('personalities');
  } catch (cause) {
    throw new OutboxError('CONFIG_BROKEN', `In ${root}, ${messageOf(cause)}`, { cause });
  }
  return ids
    .map((id): [string, string] => [id, join(root, 'personalities', id)])
    .filter(([, folder]) => ['config.yaml', 'SOUL.md'].some((file) => existsSync(join(folder, file))));
}

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { copyPrivately, starterPath } from './private-copy.ts';

/**
 * Writes the starter files that are missing, and names each by its path in the state directory. A personality that is
 * already there is kept whole, since adding a starter's config.yaml to it would change its policy.
 */
export function initStateDir(stateDir: string): { created: string[]; kept: string[] } {
  const personalities = readdirSync(starterPath('personalities')).map((id) => join('personalities', id));
  const entries = ['config.yaml', 'messaging.json', ...personalities];
  const kept = entries.filter((entry) => existsSync(join(stateDir, entry)));
  const created = entries.filter((entry) => !kept.includes(entry));
  for (const entry of created) copyPrivately(starterPath(entry), join(stateDir, entry));
  return { created, kept };
}

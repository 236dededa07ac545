import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };

export const VERSION = manifest.version;

/** The path of a file that ships in the package, whether this code runs from its source or from a build. */
export function packagePath(...segments: string[]): string {
  let root = import.meta.dirname;
  while (!existsSync(join(root, 'package.json')) && root !== dirname(root)) root = dirname(root);
  return join(root, ...segments);
}

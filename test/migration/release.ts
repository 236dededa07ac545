// The source of release 0.1.0, from git history, run with today's packages.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../shared/package-path.ts';

const COMMIT = '18055f0';

export function checkOutRelease(folder) {
  const archive = join(folder, 'release.tar');
  try {
    execFileSync('git', ['archive', '--output', archive, COMMIT], { cwd: packagePath(), stdio: 'pipe' });
  } catch (cause) {
    throw new Error(`This needs commit ${COMMIT}. In a shallow clone, run \`git fetch --unshallow\`.`, { cause });
  }
  execFileSync('tar', ['-xf', archive, '-C', folder]);
  symlinkSync(packagePath('node_modules'), join(folder, 'node_modules'));
}

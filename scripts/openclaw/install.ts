import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const OPENCLAW_VERSION = '2026.9.6';

/** OpenClaw needs a newer Node than we do. Answers with the command that starts it, and a PATH for it. */
export function installOpenClaw(folder: string): { node: string; entry: string; PATH: string } {
  const bin = join(folder, 'node/bin');
  const PATH = [bin, process.env.PATH].join(delimiter);
  const home = join(folder, 'pkg/node_modules/openclaw');
  const run = (command: string, args: string) =>
    execFileSync(command, args.split(' '), { cwd: folder, env: { ...process.env, PATH }, stdio: 'inherit' });

  mkdirSync(folder, { recursive: true });
  if (!existsSync(bin))
    run('micromamba', 'create --yes --quiet --prefix ./node --override-channels --channel conda-forge nodejs=24');
  const installed = existsSync(home) && JSON.parse(readFileSync(join(home, 'package.json'), 'utf8')).version;
  if (installed !== OPENCLAW_VERSION)
    run('npm', `install --ignore-scripts --no-audit --no-fund --prefix pkg openclaw@${OPENCLAW_VERSION}`);
  return { node: join(bin, 'node'), entry: join(home, 'openclaw.mjs'), PATH };
}

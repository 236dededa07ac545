// Runs luacheck on each script as Redis gets it: after its parts and constants. A misspelt name or a missing include
// is then an undefined variable, which it would not be in a single file checked against a list of shared names.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildScript } from '../queues/script.ts';
import { WINDOWS } from '../shared/limits.ts';
import { packagePath } from '../shared/package-path.ts';

const REDIS_GLOBALS = ['redis', 'KEYS', 'ARGV', 'cjson', 'cmsgpack', 'struct', 'bit'];

const IGNORED = [
  '211', // An unused local: a script seldom uses all that its parts define.
  '231/args', // A script that takes no arguments.
  '532', // `a, b = nil`, which clears both.
  '631', // A long line: each table of constants is one.
];

// The assembled scripts stay here, since the line numbers in the report are theirs.
const folder = packagePath('.build', 'lua');
rmSync(folder, { recursive: true, force: true });

const scripts = readdirSync(packagePath('queues', 'lua'), { recursive: true, encoding: 'utf8' }).filter(
  (file) => file.endsWith('.lua') && !file.startsWith('parts/'),
);
for (const file of scripts) {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), buildScript(file.replace(/\.lua$/, ''), WINDOWS));
}

const options = [
  '--no-config',
  '--no-color',
  '--quiet',
  '--codes',
  '--std',
  'lua51',
  '--read-globals',
  ...REDIS_GLOBALS,
];
const { status, error } = spawnSync('luacheck', [folder, ...options, '--ignore', ...IGNORED], { stdio: 'inherit' });
if (error) console.error(`Cannot run luacheck (${error.message}). Install it with .ci/install-tools.`);
process.exitCode = status ?? 1;

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

/** Runs the set-up in a clone whose PATH holds only `programs`, each a stand-in that says how it was called. */
function setUp(programs, installedVersion = undefined) {
  const packages = { '': { dependencies: { zod: '^4' } }, 'node_modules/zod': { version: '4.0.0' } };
  const root = scratchFolder({
    'package.json': '{"type":"module"}',
    'package-lock.json': JSON.stringify({ packages }),
    'scripts/set-up.js': readFileSync(packagePath('scripts/set-up.js'), 'utf8'),
    ...(installedVersion && { 'node_modules/zod/package.json': JSON.stringify({ version: installedVersion }) }),
    ...Object.fromEntries(programs.map((name) => [`bin/${name}`, `#!/bin/sh\necho ran ${name} "$@"\n`])),
  });
  return spawnSync(process.execPath, [join(root, 'scripts/set-up.js')], {
    env: { PATH: join(root, 'bin') },
    encoding: 'utf8',
  });
}

test('with everything there it does and says nothing', () => {
  expect(setUp(['npm', 'apt-get', 'valkey-server'], '4.0.0')).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test.each([undefined, '3.0.0'])('packages that are missing or out of date (%s) are installed', (version) => {
  expect(setUp(['npm', 'redis-server'], version).stderr).toMatch(/^Installing the npm packages.*ran npm install/s);
});

test('with apt it says so, installs Redis and turns its service off', () => {
  const { status, stderr } = setUp(['sudo', 'apt-get', 'systemctl', 'service'], '4.0.0');
  expect(status).toBe(0);
  expect(stderr).toMatch(/^No Redis server.*ran (sudo )?apt-get install.*ran .*(disable --now|redis-server stop)/s);
});

test('with Homebrew it installs Valkey', () => {
  expect(setUp(['brew'], '4.0.0').stderr).toMatch(/^No Redis server.*ran brew install valkey/s);
});

test('with neither it says what to do', () => {
  expect(setUp([], '4.0.0')).toMatchObject({ status: 1, stderr: expect.stringContaining('valkey-server on PATH') });
});

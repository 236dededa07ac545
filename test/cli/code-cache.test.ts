import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { removeFolder } from '../support/scratch-folder.ts';

/** The built launcher, beside a command of the test's own. */
function install() {
  const folder = mkdtempSync(join(tmpdir(), 'ethos-cache-'));
  onTestFinished(() => removeFolder(folder));
  const [bin, chunks] = [join(folder, 'ethos.cjs'), join(folder, 'chunks')];
  mkdirSync(chunks);
  copyFileSync(inject('ethosBin'), bin);
  return {
    chunks,
    write: (code) => writeFileSync(join(chunks, 'main.cjs'), code),
    run: (...flags) => execFileSync(process.execPath, [...flags, bin], { encoding: 'utf8', stdio: 'pipe' }).trim(),
    cache: () =>
      join(
        chunks,
        readdirSync(chunks).find((name) => name.endsWith('.cache')),
      ),
  };
}

test('the cache is used again, but never for changed code or by a V8 that is set up otherwise', () => {
  const { write, run, cache } = install();
  write('console.log("old")');
  expect(run()).toBe('old');
  const { ino } = statSync(cache());
  expect(run()).toBe('old');
  expect(statSync(cache()).ino).toBe(ino);

  // The same length, which is all that V8 compares.
  write('console.log("new")');
  expect(run()).toBe('new');
  expect(run('--no-lazy')).toBe('new');
  expect(run()).toBe('new');
});

test('a cache that cannot be read or replaced changes nothing, and leaves no file behind', () => {
  const { chunks, write, run, cache } = install();
  write('console.log("ran")');
  run();
  writeFileSync(cache(), 'console.log("ran")torn');
  expect(run()).toBe('ran');

  const path = cache();
  rmSync(path);
  mkdirSync(path);
  expect(run()).toBe('ran');
  expect(readdirSync(chunks)).toHaveLength(2);
});

test('after `precompile`, a command finds a cache that V8 accepts for each chunk, and so writes none', () => {
  const { chunks } = install();
  cpSync(join(dirname(inject('ethosBin')), 'chunks'), chunks, {
    recursive: true,
    filter: (file) => !file.includes('.cache'),
  });
  const ethos = (...args) =>
    spawnSync(process.execPath, [join(chunks, '../ethos.cjs'), ...args], { env: {}, encoding: 'utf8' });
  const files = () => readdirSync(chunks).map((name) => [name, statSync(join(chunks, name)).ino]);
  expect(ethos('precompile').stdout).toMatch(/^Compiled \d+ files/);
  const precompiled = files();
  expect(ethos('outbox', 'list', '--help').stdout).toContain('--personality');
  expect(files()).toEqual(precompiled);
});

test('--help loads no command, and a list over HTTP no Redis client', () => {
  const spy = `
    const fs = require('node:fs'), { readFileSync } = fs;
    fs.readFileSync = (file, ...rest) => (/\\.cjs$/.test(file) && console.error('read', file), readFileSync(file, ...rest));
    process.argv.splice(1, 0, 'ethos');
    require(${JSON.stringify(inject('ethosBin'))});`;
  const chunksRead = (...args) => {
    const env = { ETHOS_URL: 'not an address', ETHOS_KEY: 'key' };
    const { stderr } = spawnSync(process.execPath, ['-e', spy, '--', ...args], { env, encoding: 'utf8' });
    return stderr.match(/(?<=^read .*chunks\/)[\w-]+/gm);
  };
  expect(chunksRead('--help').sort()).toEqual(['commander', 'main', 'rolldown-runtime']);
  const remote = chunksRead('outbox', 'list');
  expect(remote).toContain('http-api');
  expect(remote).not.toContain('ioredis');
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Redis } from 'ioredis';
import { build } from 'rolldown';
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { tryLock } from '../../infra/redis/file-lock.ts';
import { findServerProgram } from '../../infra/redis/server-program.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { eventually } from '../support/world.ts';
import { appendOnlyFile, crashWithTornWrites, serverPid } from './embedded-faults.ts';
import { openStore, refusal } from './scratch.ts';

const userProgram = join(dirname(inject('ethosBin')), 'store-user.js');

beforeAll(async () => {
  const input = join(import.meta.dirname, 'store-user.ts');
  await build({ input, platform: 'node', external: /^[^./]/, output: { file: userProgram, codeSplitting: false } });
});

function startUser(stateDir, manner = 'release') {
  // In a process group of its own, as a shell would start it.
  const child = spawn(process.execPath, [userProgram, stateDir, manner], {
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const visit = once(child.stdout, 'data').then(Number);
  return { child, visit, exit: once(child, 'close').then(([code]) => code) };
}

function serverRuns(stateDir) {
  const lock = tryLock(join(stateDir, 'outbox/server.lock'), 'exclusive');
  if (lock !== undefined) fs.closeSync(lock);
  return lock === undefined;
}

async function storeWithOneKey() {
  const stateDir = scratchFolder();
  const { redis, close } = await openStore({}, stateDir);
  await redis.set('kept', 'yes');
  await close();
  return stateDir;
}

test('the server is private, durable and has no TCP port', async () => {
  const stateDir = scratchFolder({ 'outbox/left-open': '' });
  const { store, redis } = await openStore({ REDIS_URL: ' ' }, stateDir);
  expect(store).toMatchObject({ kind: 'embedded', prefix: 'ethos', replicas: 0 });
  expect(fs.statSync(join(stateDir, 'outbox')).mode & 0o777).toBe(0o700);
  const settings = { port: '0', appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };
  for (const [name, value] of Object.entries(settings)) expect(await redis.config('GET', name)).toEqual([name, value]);
});

test('the server outlives the process that started it, and stops with its last user', async () => {
  const stateDir = scratchFolder();
  const first = await openStore({}, stateDir);
  const second = await openStore({}, stateDir);
  const pid = serverPid(stateDir);
  await first.close();
  expect(await second.redis.info('server')).toContain(`process_id:${pid}\r`);
  await second.close();
  expect(serverRuns(stateDir)).toBe(false);
});

test('processes that start and leave at once lose no write and leave no server', async () => {
  const stateDir = scratchFolder();
  const visitThrice = async () => {
    const visits = [];
    while (visits.length < 3) {
      const user = startUser(stateDir);
      expect(await user.exit).toBe(0);
      visits.push(await user.visit);
    }
    return visits;
  };
  const visits = (await Promise.all(Array.from({ length: 4 }, visitThrice))).flat();
  expect(visits.sort((a, b) => a - b)).toEqual(Array.from({ length: 12 }, (_, index) => index + 1));
  expect(serverRuns(stateDir)).toBe(false);
});

test('one who arrives while the last user is leaving keeps a working server', async () => {
  const stateDir = scratchFolder();
  let current = await openStore({}, stateDir);
  for (let round = 1; round <= 5; round++) {
    [, current] = await Promise.all([current.close(), Promise.resolve().then(() => openStore({}, stateDir))]);
    expect(await current.redis.incr('rounds')).toBe(round);
  }
});

test('racing starts share one server after kill -9 of everything, whatever the pid file says', async () => {
  const stateDir = scratchFolder();
  const user = startUser(stateDir, 'until-interrupted');
  await user.visit;
  user.child.kill('SIGKILL');
  await user.exit;
  process.kill(serverPid(stateDir), 'SIGKILL');
  await eventually(() => expect(serverRuns(stateDir)).toBe(false));
  fs.writeFileSync(join(stateDir, 'outbox/redis.pid'), String(process.pid));

  const stores = await Promise.all([1, 2, 3].map(() => openStore({}, stateDir)));
  expect((await Promise.all(stores.map(({ redis }) => redis.incr('visits')))).sort()).toEqual([2, 3, 4]);
});

test('a server that a killed process left behind is stopped by the next one to leave', async () => {
  const stateDir = scratchFolder();
  const user = startUser(stateDir, 'until-interrupted');
  await user.visit;
  user.child.kill('SIGKILL');
  await user.exit;
  expect(serverRuns(stateDir)).toBe(true);
  await startUser(stateDir).exit;
  expect(serverRuns(stateDir)).toBe(false);
});

test('a lock whose note names a live process that does not hold it is free', () => {
  const [path, other] = ['a.lock', 'b.lock'].map((name) => join(scratchFolder(), name));
  const held = tryLock(path, 'shared');
  expect(tryLock(path, 'exclusive')).toBeUndefined();
  fs.closeSync(held);
  // The noted descriptor now holds another file's lock, and then this file without a lock.
  for (const fd of [tryLock(other, 'shared'), fs.openSync(path)]) {
    fs.writeFileSync(path, `${process.pid} ${fd}\n`);
    fs.closeSync(tryLock(path, 'exclusive'));
    fs.closeSync(fd);
  }
});

test.each(['exit', 'forget'])('a process that ends without releasing (%s) leaves no server', async (manner) => {
  const stateDir = scratchFolder();
  expect(await startUser(stateDir, manner).exit).toBe(0);
  await eventually(() => expect(serverRuns(stateDir)).toBe(false));
});

test('Ctrl-C leaves the server running until the process has finished its work', async () => {
  const stateDir = scratchFolder();
  const user = startUser(stateDir, 'until-interrupted');
  await user.visit;
  process.kill(-user.child.pid, 'SIGINT');
  expect(await user.exit).toBe(0);
  expect(await (await openStore({}, stateDir)).redis.get('visits')).toBe('2');
});

test('a crashed server is started again each time, without the write that it tore', () => crashWithTornWrites());

test('a damaged data file is reported and left as it is', async () => {
  const stateDir = await storeWithOneKey();
  const file = appendOnlyFile(stateDir);
  const damaged = `damage${fs.readFileSync(file, 'utf8')}`;
  fs.writeFileSync(file, damaged);
  expect(await refusal({}, stateDir)).toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringMatching(/check-aof.*Nothing was sent/),
  });
  expect(fs.readFileSync(file, 'utf8')).toBe(damaged);
});

test('a server that is slow to load is waited for', async () => {
  const stateDir = await storeWithOneKey();
  fs.appendFileSync(appendOnlyFile(stateDir), '*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n'.repeat(8000));
  const slow = `#!/bin/sh\nexec '${findServerProgram(process.env.PATH)}' "$@" --key-load-delay 150\n`;
  const { store } = await openStore({ PATH: scratchFolder({ 'redis-server': slow }) }, stateDir);
  const eager = new Redis({ ...store.redis, enableReadyCheck: false });
  onTestFinished(() => eager.disconnect());
  expect(await eager.get('n')).toBe('8000');
});

test('a frozen server is reported, and no second one is started', async () => {
  const stateDir = scratchFolder();
  await openStore({}, stateDir);
  const pid = serverPid(stateDir);
  process.kill(pid, 'SIGSTOP');
  const error = await refusal({}, stateDir).finally(() => process.kill(pid, 'SIGCONT'));
  expect(error.code).toBe('UNAVAILABLE');
  expect(error.message).toMatch(/does not answer\. Nothing was sent/);
  expect(serverPid(stateDir)).toBe(pid);
});

test('a state directory too deep for a socket path works, and its link is removed', async () => {
  const stateDir = join(scratchFolder(), 'é "deep" '.repeat(15));
  const { store, redis, close } = await openStore({}, stateDir);
  expect(Buffer.byteLength(store.redis.path)).toBeLessThan(104);
  await redis.incr('visits');
  const other = startUser(stateDir);
  expect(await other.visit).toBe(2);
  await other.exit;
  await close();
  expect(fs.existsSync(dirname(store.redis.path))).toBe(false);
  expect(serverRuns(stateDir)).toBe(false);
});

test('with no server on PATH it says what to install, and REDIS_URL remains a way out', async () => {
  const stateDir = scratchFolder();
  const error = await refusal({ PATH: scratchFolder() }, stateDir);
  expect(error.code).toBe('UNAVAILABLE');
  expect(error.message).toMatch(/redis-server is on PATH, so nothing was sent.*apt-get.*brew.*REDIS_URL/);
  expect((await openStore({ REDIS_URL: inject('redisUrl') }, stateDir)).store.kind).toBe('external');
});

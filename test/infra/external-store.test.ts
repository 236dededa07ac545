import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, inject, test } from 'vitest';
import { externalAddress } from '../../infra/redis/external-address.ts';
import { inspectStore } from '../../infra/redis/external-store.ts';
import { freePort } from '../support/free-port.ts';
import { spawnEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { openStore, refusal, scratchServer } from './scratch.ts';

const REDIS_URL = inject('redisUrl');
const findings = async (env) => (await inspectStore(externalAddress(env))).map((f) => `${f.severity} ${f.setting}`);

async function expectRefusal(env, code, message, stateDir = undefined) {
  const error = await refusal(env, stateDir);
  expect(error.code).toBe(code);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/nothing was sent/i);
  expect(inspect(error)).not.toContain('hunter2');
}

test('the prefix and the replica count have defaults and can be set', async () => {
  expect((await openStore({ REDIS_URL })).store).toMatchObject({ kind: 'external', prefix: 'ethos', replicas: 0 });
  const { store } = await openStore({ REDIS_URL, REDIS_PREFIX: 'team-b', REDIS_REPLICAS: '2' });
  expect(store).toMatchObject({ prefix: 'team-b', replicas: 2 });
});

test('an ACL user signs in to the database that the URL names', async () => {
  const { port } = await scratchServer(['--requirepass', 'other', '--user', 'ops', 'on', '>p@ss/w:rd', '~*', '+@all']);
  const { redis } = await openStore({ REDIS_URL: `redis://ops:p%40ss%2Fw%3Ard@127.0.0.1:${port}/3\r\n` });
  expect(await redis.client('INFO')).toMatch(/ db=3 .* user=ops/);
});

test('a refused sign-in or a missing database is named, without the password', async () => {
  const { port, url } = await scratchServer(['--requirepass', 'hunter2']);
  await expectRefusal({ REDIS_URL: `redis://:hunter2x@127.0.0.1:${port}` }, 'UNAVAILABLE', /WRONGPASS/);
  await expectRefusal({ REDIS_URL: url }, 'UNAVAILABLE', /NOAUTH/);
  await expectRefusal({ REDIS_URL: `redis://:hunter2@127.0.0.1:${port}/99` }, 'UNAVAILABLE', /DB index/);
});

test('a server that is frozen or down is reported', async () => {
  const server = await scratchServer();
  const env = { REDIS_URL: `redis://:hunter2@127.0.0.1:${server.port}` };
  server.freeze();
  await expectRefusal(env, 'UNAVAILABLE', /did not answer/);
  await server.kill();
  await expectRefusal(env, 'UNAVAILABLE', new RegExp(`127.0.0.1:${server.port}.*ECONNREFUSED`));
});

test.each([
  ['REDIS_URL', '127.0.0.1:1'],
  ['REDIS_URL', 'http://:hunter2@127.0.0.1:1'],
  ['REDIS_URL', 'redis://:hunter2#x@127.0.0.1:1'],
  ['REDIS_URL', 'redis://:hunter2%@127.0.0.1:1'],
  ['REDIS_URL', 'redis://127.0.0.1:1/two'],
  ['REDIS_URL', 'redis://127.0.0.1:1?password=hunter2'],
  ['REDIS_PREFIX', '{ethos}'],
  ['REDIS_REPLICAS', 'one'],
  ['REDIS_REPLICAS', '-1'],
  ['REDIS_CA_FILE', 'ca.pem'],
  ['REDIS_SENTINELS', ':hunter2@127.0.0.1:1'],
  ['REDIS_SENTINELS', ','],
])('%s=%s is refused by name', async (name, value) => {
  await expectRefusal({ REDIS_URL, [name]: value }, 'CONFIG_BROKEN', name);
});

test('Sentinels without REDIS_URL do not fall back to the embedded store', async () => {
  await expectRefusal({ REDIS_SENTINELS: `127.0.0.1:${await freePort()}` }, 'CONFIG_BROKEN', /REDIS_URL/);
});

test.each([
  [['--appendonly', 'no'], /"appendonly yes"/],
  [['--maxmemory-policy', 'allkeys-lru'], /"maxmemory-policy noeviction"/],
  [['--maxmemory-policy', 'volatile-lru', '--rename-command', 'CONFIG', ''], /"maxmemory-policy noeviction"/],
  [['--appendonly', 'no', '--rename-command', 'CONFIG', ''], /"appendonly yes"/],
])('a server started with %j is refused unless the risk is accepted', async (args, fix) => {
  const { url } = await scratchServer(args);
  await expectRefusal({ REDIS_URL: url }, 'CONFIG_BROKEN', fix);
  await expectRefusal({ REDIS_URL: url, REDIS_ALLOW_VOLATILE: '0' }, 'CONFIG_BROKEN', fix);
  expect((await openStore({ REDIS_URL: url, REDIS_ALLOW_VOLATILE: '1' })).store.kind).toBe('external');
});

test('a server that will not say is accepted, and a gateway prints no warning about it', async () => {
  const user = ['--user', 'default', 'on', 'nopass', '~*', '+@all', '-config', '-info'];
  const { url } = await scratchServer(['--appendonly', 'no', ...user]);
  expect(await findings({ REDIS_URL: url })).toEqual([]);

  const gateway = spawnEthos(['gateway', 'start', '--port', '0'], { REDIS_URL: url, ETHOS_STATE_DIR: scratchFolder() });
  await gateway.printed(/"msg":"ready"/);
  gateway.child.kill('SIGTERM');
  expect((await gateway.exited).stderr).toBe('');
});

test('lazy fsync, and replicas that no write waits for, are warnings', async () => {
  const primary = await scratchServer(['--appendfsync', 'everysec', '--repl-diskless-sync-delay', '0']);
  const env = { REDIS_URL: primary.url };
  await openStore(env);
  expect(await findings({ ...env, REDIS_REPLICAS: '1' })).toEqual(['warning appendfsync', 'warning REDIS_REPLICAS']);
  await scratchServer(['--replicaof', '127.0.0.1', String(primary.port)]);
  await expect
    .poll(() => findings(env), { timeout: 20_000 })
    .toEqual(['warning appendfsync', 'warning REDIS_REPLICAS']);
  expect(await findings({ ...env, REDIS_REPLICAS: '1' })).toEqual(['warning appendfsync']);
});

test.each([
  ['external', { REDIS_URL }, {}, /REDIS_URL is not set.*export" with REDIS_URL.*import" without/],
  ['embedded', {}, { REDIS_URL }, /REDIS_URL is set.*export" without REDIS_URL.*import" with /],
])('a directory that used an %s store refuses the other kind until it is moved', async (_, used, other, advice) => {
  const stateDir = scratchFolder();
  await (await openStore(used, stateDir)).close();
  await expectRefusal(other, 'CONFIG_BROKEN', advice, stateDir);
  renameSync(join(stateDir, 'outbox'), join(stateDir, 'outbox.old'));
  expect(await (await openStore(other, stateDir)).redis.ping()).toBe('PONG');
});

test('a directory that cannot be written serves an external store only', async () => {
  // Permissions do not bind root, so a file stands in the folder's way.
  const stateDir = scratchFolder({ outbox: '' });
  expect((await openStore({ REDIS_URL }, stateDir)).store.kind).toBe('external');
  await expectRefusal({}, 'UNAVAILABLE', /set REDIS_URL/, stateDir);
});

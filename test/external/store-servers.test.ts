import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { tlsServer } from '../fleet/tls-server.ts';
import { crashWithTornWrites } from '../infra/embedded-faults.ts';
import { openStore, refusal, scratchServer } from '../infra/scratch.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

test('TLS works with the CA file, and an unknown certificate is refused', async () => {
  const { url: REDIS_URL, cert } = await tlsServer();
  expect(await (await openStore({ REDIS_URL, REDIS_CA_FILE: cert })).redis.ping()).toBe('PONG');
  expect((await refusal({ REDIS_URL })).message).toMatch(/self.signed certificate/);
  expect((await refusal({ REDIS_URL, REDIS_CA_FILE: `${cert}.gone` })).message).toMatch(/REDIS_CA_FILE cannot be read/);
});

test('Sentinel leads to the primary, past a silent Sentinel and across a failover', async () => {
  const signIn = ['--requirepass', 'data', '--masterauth', 'data', '--repl-diskless-sync-delay', '0'];
  const primary = await scratchServer(signIn);
  const replica = await scratchServer([...signIn, '--replicaof', '127.0.0.1', String(primary.port)]);
  const direct = await openStore({ REDIS_URL: `redis://:data@127.0.0.1:${primary.port}` });
  await direct.redis.set('kept', 'yes');
  await direct.redis.wait(1, 0);

  const watch = [`monitor outbox 127.0.0.1 ${primary.port} 1`, 'auth-pass outbox data'];
  const args = [...watch.flatMap((line) => ['--sentinel', ...line.split(' ')]), '--requirepass', 'watch'];
  const [silent, sentinel] = await Promise.all([scratchServer(['--sentinel']), scratchServer(args)]);
  silent.freeze();
  const env = {
    REDIS_URL: 'redis://:data@outbox',
    REDIS_SENTINELS: `127.0.0.1:${silent.port}, 127.0.0.1:${sentinel.port}`,
    REDIS_SENTINEL_PASSWORD: 'watch',
  };
  const { store, redis } = await openStore(env);
  expect(store.replicas).toBe(1);
  expect(await redis.info('server')).toContain(`tcp_port:${primary.port}`);
  expect((await refusal({ ...env, REDIS_URL: 'redis://:data@misspelt' })).message).toMatch(
    /"misspelt".*primary's name/,
  );

  // Only now, since with so short a limit a stall of the machine would pass for a dead primary.
  const watcher = new Redis({ host: '127.0.0.1', port: sentinel.port, password: 'watch', enableReadyCheck: false });
  onTestFinished(() => watcher.disconnect());
  await watcher.call('SENTINEL', 'SET', 'outbox', 'down-after-milliseconds', 1000, 'failover-timeout', 5000);
  await primary.kill();
  expect(await redis.info('server')).toContain(`tcp_port:${replica.port}`);
  expect(await redis.get('kept')).toBe('yes');
});

test('Valkey serves as an external store, and its durability is checked', async () => {
  const { url } = await scratchServer([], 'valkey-server');
  const { redis } = await openStore({ REDIS_URL: url });
  expect(await redis.info('server')).toContain('valkey_version');
  await redis.config('SET', 'maxmemory-policy', 'allkeys-lru');
  expect((await refusal({ REDIS_URL: url })).code).toBe('CONFIG_BROKEN');
});

test('an embedded Valkey recovers from torn writes', () => crashWithTornWrites());

test('a new embedded store takes Valkey, and one that Redis wrote stays with Redis', async () => {
  expect(await (await openStore({})).redis.info('server')).toContain('valkey_version');

  const stateDir = scratchFolder();
  const redisAlone = scratchFolder({
    'redis-server': `#!/bin/sh\nPATH='${process.env.PATH}' exec redis-server "$@"\n`,
  });
  await (await openStore({ PATH: redisAlone }, stateDir)).close();
  expect(await (await openStore({}, stateDir)).redis.info('server')).not.toContain('valkey_version');
});

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { inspectStore } from '../../infra/redis/external-store.ts';
import { packagePath } from '../../shared/package-path.ts';
import { openStore, scratchServer } from '../infra/scratch.ts';

const VARIABLES = {
  REDIS_PASSWORD: 'c0ffee',
  ETHOS_API_STATE_DIR: '/srv/api',
  ETHOS_GATEWAY_STATE_DIR: '/srv/gateway',
};

function composeConfig(variables) {
  const args = ['--file', packagePath('docker-compose.yml'), '--env-file', '/dev/null', 'config', '--format', 'json'];
  return spawnSync('docker-compose', args, { env: { PATH: process.env.PATH, ...variables }, encoding: 'utf8' });
}

function services() {
  const { status, stdout, stderr } = composeConfig(VARIABLES);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).services;
}

test('only the API host is published, on loopback, and it does not mount the tokens', () => {
  const { redis, api, gateway } = services();
  expect([redis.ports, gateway.ports]).toEqual([undefined, undefined]);
  expect(api.ports).toMatchObject([{ host_ip: '127.0.0.1', target: 3000 }]);
  expect(api.volumes).toMatchObject([{ source: '/srv/api', read_only: true }]);
  expect(gateway.volumes).toMatchObject([{ source: '/srv/gateway', read_only: true }]);
});

test('two gateways run, with time to finish a platform call when they stop', () => {
  const { gateway } = services();
  expect(gateway).toMatchObject({ command: ['gateway', 'start'], deploy: { replicas: 2 }, stop_grace_period: '45s' });
});

test("a Redis run with the file's arguments needs the hosts' password and passes the durability check", async () => {
  const { redis, api } = services();
  const { port, url } = await scratchServer(['--appendonly', 'no', '--appendfsync', 'no', ...redis.command.slice(1)]);
  const { store } = await openStore({
    REDIS_URL: api.environment.REDIS_URL.replace('redis:6379', `127.0.0.1:${port}`),
  });
  expect(await inspectStore(store)).toEqual([]);
  await expect(openStore({ REDIS_URL: url })).rejects.toThrow(/NOAUTH/);
});

test.each(Object.keys(VARIABLES))('Compose refuses to start without %s', (name) => {
  const { status, stderr } = composeConfig({ ...VARIABLES, [name]: '' });
  expect(status).not.toBe(0);
  expect(stderr).toContain(name);
});

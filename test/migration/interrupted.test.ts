import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { migrate } from '../../queues/migrations/002-approval-records.ts';
import { packagePath } from '../../shared/package-path.ts';
import { startRedisServer } from '../support/redis-server.ts';
import { eventually, startWorld } from '../support/world.ts';
import { ANSWERS, loadFixture, oldItem, oldValue, startOldWorld } from './fixture.ts';

const get = ({ store }, name) => store.read((redis) => redis.get(store.root + name));
const set = ({ store }, name, value) => store.read((redis) => redis.set(store.root + name, value));

/** Every key's name, and every item but for the times that the migration takes from its clock. */
async function contents({ store, person }) {
  const keys = await store.read((redis) => redis.keys(`${store.root}*`));
  const { items } = await person.list({ state: 'all', text: true, limit: 200 });
  return {
    keys: keys.filter((key) => !/:(jobs|lane-wait|cards-wait):/.test(key)).sort(),
    items: items.map(({ resendAt: _, ...item }) => item),
  };
}

/** Runs the migration on a store that dies just before its nth script. False if there are fewer scripts than that. */
async function isKilledAt(world, nth) {
  let scripts = 0;
  const dying =
    (method) =>
    (...args) =>
      ++scripts === nth ? Promise.reject(new Error('killed')) : world.store[method](...args);
  const store = { ...world.store, evaluate: dying('evaluate'), commit: dying('commit') };
  try {
    for (const format of ['1', '1.5']) await migrate(store, format);
    return false;
  } catch (error) {
    expect(error.message).toBe('killed');
    return true;
  }
}

test('a migration that is killed before any of its scripts, or run by three hosts at once, ends the same', async () => {
  // A server of its own, since other tests' keys would make each scan take more scripts.
  const server = await startRedisServer();
  onTestFinished(() => server.stop());
  const { world } = await startOldWorld({ redisUrl: server.url });
  const open = () => world.addHost({ roles: [] });
  await open();
  const whole = await contents(world);
  expect(whole.items).toHaveLength(ANSWERS.length);

  let nth = 1;
  for (await loadFixture(world.store); await isKilledAt(world, nth); nth++) {
    await open();
    expect(await contents(world)).toEqual(whole);
    await loadFixture(world.store);
  }
  expect(nth).toBeGreaterThan(4);

  await loadFixture(world.store);
  await Promise.all([open(), open(), open()]);
  expect(await contents(world)).toEqual(whole);

  // A full Redis is emptied by pruning, which needs the store open.
  await loadFixture(world.store);
  await world.store.read((redis) => redis.config('SET', 'maxmemory', 1));
  await open();
  await world.store.read((redis) => redis.config('SET', 'maxmemory', 0));
  expect(await contents(world)).toEqual(whole);
});

test('a malformed item is set aside with its bytes and its text, and holds up no other', async () => {
  const { world } = await startOldWorld();
  const changed = (name, fields) => JSON.stringify({ ...JSON.parse(oldValue(`item:${oldItem(name).id}`)), ...fields });
  const damage = {
    carded: '{"id":',
    held: changed('held', { platform: 'pigeon' }),
    edited: changed('edited', { revision: 1e9 }),
    approved: changed('approved', { personalityId: undefined }),
    revoked: changed('revoked', { note: '\ud800' }),
    voided: changed('voided', { state: 'lost' }),
    delayed: changed('delayed', {}),
  };
  for (const [name, json] of Object.entries(damage)) await set(world, `item:${oldItem(name).id}`, json);
  await set(world, `text:${oldItem('delayed').id}:1`, '{"text":"del');
  await world.addHost({ roles: ['publisher', 'reconciler'] });

  for (const [name, json] of Object.entries(damage)) {
    expect(await get(world, `v2:item:${oldItem(name).id}`)).toBe(json);
    expect(await get(world, `v2:text:${oldItem(name).id}:1`)).toContain('"text":"');
  }
  const setAside = await world.store.read((redis) => redis.smembers(world.store.key('malformed')));
  expect(setAside.sort()).toEqual(
    Object.keys(damage)
      .map((name) => oldItem(name).id)
      .sort(),
  );
  const { items } = await world.person.list({ state: 'all', limit: 200 });
  expect(items).toHaveLength(ANSWERS.length - setAside.length);
  await world.until(oldItem('approved second'), 'sent');
});

test('while a 0.1.0 host is alive, a command and a gateway say which host to stop, and change nothing', async () => {
  const { world } = await startOldWorld();
  const heartbeats = `${world.store.root}heartbeats`;
  await world.store.read((redis) => redis.zadd(heartbeats, Date.now() + 60_000, 'old-host'));
  const gateway = world.spawn(['serve', '--port', '0']);
  const { code, stderr } = await world.ethos(['outbox', 'list']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('Stop old-host') });
  const printed = () => gateway.output.stdout + gateway.output.stderr;
  await eventually(() => expect(printed()).toMatch(/Not ready.*Stop old-host/));
  expect(await get(world, 'format')).toBe('1');

  await world.store.read((redis) => redis.del(heartbeats));
  await eventually(async () => expect(await get(world, 'format')).toBe('2'));
});

test('every script refuses a store in another format', async () => {
  const world = await startWorld({ roles: [] });
  const scripts = readdirSync(packagePath('queues', 'lua'), { recursive: true })
    .filter((file) => file.endsWith('.lua') && !file.startsWith('parts'))
    .map((file) => file.slice(0, -'.lua'.length));
  expect(scripts).toContain('begin');
  await set(world, 'format', '3');
  for (const script of scripts) await expect(world.store.run(script, {}), script).rejects.toThrow('in format 3');
});

test("a 0.1.0 host is fenced off Slack's cards, and off polling a bot that sent its first card after the upgrade", async () => {
  const { world } = await startOldWorld();
  const { root, read } = world.store;
  const cards = `${root}cards:${oldItem('sent').id}`;
  await read(async (redis) => {
    await redis.del(await redis.keys(`${root}cards:*`));
    await redis.multi().hset(cards, 'slack:D1:1.1', '{}').expire(cards, 60).exec();
  });
  await world.addHost({ roles: ['cards'] });
  await expect(read((redis) => redis.hget(cards, 'slack:D1:1.1'))).rejects.toThrow('WRONGTYPE');
  await eventually(() => expect(get(world, 'poll-lease:telegram-123456')).rejects.toThrow('WRONGTYPE'));
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { connectPatiently } from '../../queues/connection.ts';
import { scratchServer } from '../infra/scratch.ts';
import { CHAT, eventually, startWorld } from '../support/world.ts';
import { holdNextCall, textsOn } from './held-call.ts';
import { startLink } from './link.ts';
import { command } from './sentinel-group.ts';

test('a call that ends while Redis is down is recorded afterwards, and its chat flows on', async () => {
  const redis = await scratchServer();
  const world = await startWorld({ redisUrl: redis.url });
  const call = holdNextCall(world.telegram);
  const [first, second] = [await world.approved('first'), await world.approved('second')];
  await call.arrived;

  await redis.kill();
  call.answer();
  await eventually(() => expect(world.item(first)).rejects.toMatchObject({ code: 'UNAVAILABLE' }));
  await redis.restart();

  await world.until(second, 'sent');
  expect((await world.person.show({ id: first.id })).attempts).toMatchObject([{ outcome: 'sent' }]);
  expect(textsOn(world.telegram)).toEqual(['first', 'second']);
});

test('with Redis down a draft is refused, and is not applied when Redis returns', async () => {
  const redis = await scratchServer();
  const world = await startWorld({ redisUrl: redis.url });
  await redis.kill();
  await eventually(async () => expect((await fetch(`${world.url}/readyz`)).status).toBe(503));
  expect((await fetch(`${world.url}/healthz`)).status).toBe(200);
  await expect(world.draft()).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringContaining('Nothing was sent or changed'),
  });

  await redis.restart();
  expect((await eventually(() => world.person.list({ state: 'all' }))).items).toEqual([]);
});

test('with Redis frozen a write fails as uncertain, and its repeat with the same key applies once', async () => {
  const redis = await scratchServer();
  const world = await startWorld({ redisUrl: redis.url, roles: [] });
  await world.draft('loads the script');
  const propose = () => world.agent.propose({ platform: 'telegram', target: CHAT, body: 'once', idempotencyKey: 'k' });
  redis.freeze();
  await expect(propose()).rejects.toMatchObject({ code: 'UNCERTAIN' });
  redis.thaw();

  await eventually(propose);
  expect((await world.person.list({})).items).toHaveLength(2);
});

test('connections that go silent without a reset are replaced', async () => {
  const link = await startLink((await scratchServer()).port);
  onTestFinished(link.close);
  const world = await startWorld({ redisUrl: link.url });
  await world.until(await world.approved('before'), 'sent');

  link.forget();
  await eventually(() => world.store.now());
  await world.approved('after');
  await eventually(() => expect(textsOn(world.telegram)).toEqual(['before', 'after']), 40_000);
}, 60_000);

test("a worker's connection that nobody listens to any more prints nothing during an outage", async () => {
  const redis = await scratchServer();
  await redis.kill();
  const printed = vi.spyOn(console, 'error');
  const shared = connectPatiently({ host: '127.0.0.1', port: redis.port });
  const blocking = shared.duplicate();
  onTestFinished(() => {
    for (const connection of [shared, blocking]) connection.disconnect();
    printed.mockRestore();
  });
  await new Promise((resolve) => blocking.once('reconnecting', resolve));
  expect(printed).not.toHaveBeenCalled();
});

test('a host whose server has become a replica connects again, and finds the new primary', async () => {
  const [demoted, promoted] = await Promise.all([scratchServer(), scratchServer()]);
  const link = await startLink(demoted.port);
  onTestFinished(link.close);
  const world = await startWorld({ redisUrl: link.url, roles: [] });
  link.redirect(promoted.port);
  await command(demoted, 'REPLICAOF', '127.0.0.1', promoted.port);

  await expect(world.draft()).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringMatching('READONLY'),
  });
  const { id } = await eventually(() => world.draft());
  expect(await command(promoted, 'EXISTS', world.store.key(`item:${id}`))).toBe(1);
});

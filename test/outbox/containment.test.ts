// One runaway agent, one huge page or one malformed item harms nothing else.
import { expect, test } from 'vitest';
import { pagesOf } from '../../shared/api/pages.ts';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { reconcile } from '../../workers/reconciler/index.ts';
import { REFUSED, startIdleWorld } from '../support/by-hand.ts';
import { bot, CHAT, eventually, startWorld, UNGATED } from '../support/world.ts';

const asAgent = (world, personality) => world.as({ name: 'key:a', role: 'agent', personalities: [personality] });

test('queued direct sends count towards the pending limit until they are sent', async () => {
  const world = await startWorld({
    files: { 'personalities/writer/config.yaml': UNGATED },
    settings: { 'limits.pendingPerPersonality': 2 },
    windows: { directWaitMs: 1 },
  });
  await world.person.pause({});
  const queued = [await world.draft('1'), await world.draft('2')];
  await expect(world.draft('3')).rejects.toMatchObject({ code: 'TOO_MANY_PENDING' });
  await world.person.resume({});
  await world.until(queued[1], 'sent');
  await world.until(await world.draft('3'), 'sent');
});

test('one request rejects all that a personality has waiting, and nothing else', async () => {
  const world = await startIdleWorld();
  await Promise.all(Array.from({ length: 250 }, (_, n) => world.draft(`spam ${n}`)));
  const approved = await world.approved('approved');
  const others = (await asAgent(world, 'reviewed').propose({ platform: 'telegram', target: CHAT, body: 'hi' })).item;
  const before = await world.store.now();
  world.shift(MINUTE);
  const later = await world.draft('later');

  const limited = world.as({ name: 'key:l', role: 'approver', personalities: ['reviewed'] });
  await expect(limited.rejectAll({ personality: 'writer' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  expect(await world.person.rejectAll({ personality: 'writer', reason: 'runaway', before })).toEqual({ rejected: 250 });
  expect((await world.person.list({})).items.map(({ id }) => id)).toEqual([later.id, others.id]);
  expect((await world.item(approved)).state).toBe('approved');
  await expect(world.draft('spam 7')).rejects.toThrow('runaway');
});

test('a page of large tool calls is bounded by bytes, and the pages together miss none', async () => {
  const world = await startIdleWorld();
  for (let n = 0; n < 14; n++)
    await world.agent.proposeToolCall({ tool: 'save', arguments: { n, file: 'x'.repeat(200_000) } });
  const pages = [];
  for await (const { items } of pagesOf((cursor) => world.person.list({ cursor })))
    pages.push(items.map((item) => item.arguments.n));
  expect(pages).toEqual([
    [13, 12, 11, 10, 9, 8],
    [7, 6, 5, 4, 3, 2],
    [1, 0],
  ]);
});

test.each([
  ['cut short', (json) => json.slice(0, 40)],
  ['of the wrong shape', (_json, id) => JSON.stringify({ id, state: 'approved' })],
])('an item that is %s is set aside and reported, while expiry, posting and sealing go on', async (_, damage) => {
  const world = await startIdleWorld();
  const [broken, behind] = [await world.approved('broken'), await world.approved('behind')];
  const expiring = await world.draft('expiring', { expiresInSeconds: 60 });
  const key = world.store.key(`item:${broken.id}`);
  await world.store.read(async (redis) => redis.set(key, damage(await redis.get(key), broken.id)));

  await world.start(['publisher']);
  await world.until(behind, 'sent');
  world.shift(2 * DAY);
  await reconcile(world.store);
  expect((await world.item(expiring)).state).toBe('expired');
  expect((await world.person.auditChain({})).records.at(-1)).toHaveProperty('seal');
  expect((await world.person.list({ state: 'all' })).items).toHaveLength(2);

  await world.start(['reconciler']);
  const notices = async () => (await world.person.status({})).hosts.flatMap((host) => host.notices);
  await eventually(async () =>
    expect(await notices()).toMatchObject([{ message: expect.stringContaining(broken.id) }]),
  );
  await world.store.read((redis) => redis.del(key));
  world.shift(10 * MINUTE);
  await eventually(async () => expect(await notices()).toEqual([]));
});

test("status and activity tell a limited approver nothing of another personality's", async () => {
  const world = await startIdleWorld({
    settings: bot('telegram.bots.1', 'secret-bot', 'secret', { token: '99:secret' }),
    files: {
      'messaging.json': '{"writer":["*"],"reviewed":["*"],"secret":["*"]}',
      'personalities/secret-two/config.yaml': 'outbound_policy.x: 1',
    },
  });
  const approved = async (personality, target) =>
    world.approve((await asAgent(world, personality).propose({ platform: 'telegram', target, body: 'hi' })).item);
  await world.attempt(await approved('secret', '777'), REFUSED);
  await world.approved('mine');
  await world.start(['reconciler']);
  for (const scope of [{ bot: 'secret-bot' }, { target: 'telegram:777' }, { personality: 'secret' }]) {
    await world.person.pause({ ...scope, reason: 'secret reason' });
  }
  await world.person.pause({ target: `telegram:${CHAT}`, reason: 'yours' });

  const limited = (personality) => world.as({ name: 'key:l', role: 'approver', personalities: [personality] });
  const [status, activity] = [await limited('writer').status({}), await limited('writer').activity({})];
  expect(JSON.stringify([status, activity])).not.toMatch(/secret|telegram:777/);
  expect(status.pauses).toMatchObject([{ reason: 'yours' }]);
  expect(status.bots).toMatchObject([{ key: 'sl' }, { key: 'tg', backlog: 1 }]);
  expect((await limited('reviewed').status({})).bots).toMatchObject([{ key: 'tg', backlog: 0 }]);
  const proposed = ({ hours }) => hours.reduce((sum, hour) => sum + hour.proposed, 0);
  expect([proposed(activity), proposed(await world.person.activity({}))]).toEqual([1, 2]);
  expect(activity.latencies.decision.count).toBe(1);
});

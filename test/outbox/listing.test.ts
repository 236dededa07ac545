import { expect, test } from 'vitest';
import { reachStore } from '../../infra/redis/reach-store.ts';
import { openStore } from '../../queues/open-store.ts';
import { startIdleWorld } from '../support/by-hand.ts';
import { SLACK_CHANNEL } from '../support/world.ts';

async function everyPage(read, field) {
  const found = [];
  for (let cursor; cursor !== null; ) {
    const page = await read(cursor);
    found.push(...page[field]);
    cursor = page.nextCursor;
  }
  return found;
}

test('one waiting item is listed before 500 decided ones, and paging sees each once', async () => {
  const world = await startIdleWorld();
  const waiting = await world.draft('waiting');
  for (let batch = 0; batch < 10; batch++)
    await Promise.all(Array.from({ length: 50 }, (_, n) => world.approved(`${batch} ${n}`)));
  expect(await world.person.list({})).toMatchObject({ items: [{ id: waiting.id }], nextCursor: null });

  const [first, ...rest] = await everyPage((cursor) => world.person.list({ state: 'all', limit: 77, cursor }), 'items');
  expect(first.id).toBe(waiting.id);
  expect(new Set(rest.map(({ id }) => id)).size).toBe(500);
  expect(rest.map((item) => item.createdAt)).toEqual(rest.map((item) => item.createdAt).sort((a, b) => b - a));

  const rows = await everyPage((cursor) => world.person.audit({ category: 'approval', limit: 77, cursor }), 'rows');
  expect([rows.length, new Set(rows.map((row) => row.itemId)).size]).toEqual([500, 500]);
});

test('filters combine, and a key sees only its own personalities', async () => {
  const world = await startIdleWorld();
  const host = world.as({ name: 'key:host', role: 'host' });
  const drafts = [
    ['writer', 'telegram', '1'],
    ['reviewed', 'telegram', '1'],
    ['writer', 'telegram', '2'],
    ['writer', 'slack', SLACK_CHANNEL],
  ];
  for (const [n, [personality, platform, target]] of drafts.entries())
    await host.propose({ personality, platform, target, body: `${n}` });
  const listed = async (api, filter) =>
    (await everyPage((cursor) => api.list({ ...filter, text: true, limit: 1, cursor }), 'items'))
      .map((item) => item.text)
      .join('');

  expect(await listed(world.person, { bot: 'tg' })).toBe('210');
  expect(await listed(world.person, { bot: 'tg', personality: 'writer' })).toBe('20');
  expect(await listed(world.person, { target: 'telegram:1' })).toBe('10');
  expect(await listed(world.agent, { target: 'telegram:1' })).toBe('0');
  await expect(world.agent.list({ personality: 'reviewed' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await expect(world.person.list({ state: 'waiting' })).rejects.toThrow('Unknown state "waiting"');
  await expect(world.person.list({ cursor: 'x' })).rejects.toThrow('cursor');

  const scoped = world.as({ name: 'key:a', role: 'approver', personalities: ['reviewed'] });
  expect((await scoped.audit({})).rows.map((row) => row.personalityId)).toEqual(['reviewed']);
  expect((await scoped.status({})).counts).toMatchObject({ awaiting_review: 1, awaiting_approval: 0 });
});

test('a store in a newer format is refused', async () => {
  const world = await startIdleWorld();
  await world.store.read((redis) => redis.incr(`${world.store.root}format`));
  await expect(openStore(await reachStore(world.stateDir, world.env))).rejects.toThrow('Upgrade ethos-outbox');
});

test("a limited key learns nothing of another personality's drafts from a cursor, nor of its pause", async () => {
  const world = await startIdleWorld();
  for (let n = 0; n < 12; n++) await world.draft(`${n}`, { target: '1' });
  await world.person.pause({ personality: 'writer' });
  await world.person.pause({ bot: 'tg' });
  const scoped = world.as({ name: 'key:a', role: 'approver', personalities: ['reviewed'] });
  expect(await scoped.list({ target: 'telegram:1', limit: 1 })).toEqual({ items: [], nextCursor: null });
  expect((await scoped.status({})).pauses).toMatchObject([{ bot: 'tg' }]);
});

import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY, HOUR, MINUTE } from '../../shared/limits.ts';
import { SENT, startIdleWorld } from '../support/by-hand.ts';
import { startWorld } from '../support/world.ts';

const iso = (ms) => new Date(ms).toISOString();

async function pass(world, ms) {
  world.shift(ms);
  await visitDueItems(world.store);
}

test('scheduled posts hold up no other, survive a restart, and go at their time in approval order', async () => {
  const world = await startWorld();
  const sendAt = (await world.store.now()) + 30 * DAY;
  const texts = Array.from({ length: 8 }, (_, n) => `later ${n}`);
  const drafts = await Promise.all(texts.map((text) => world.draft(text, { sendAt: iso(sendAt) })));
  await pass(world, 20 * DAY);
  for (const draft of drafts)
    expect(await world.approve(draft)).toMatchObject({ state: 'approved', scheduled: true, sendAt });
  await world.until(await world.approved('now'), 'sent');
  expect((await world.person.list({ scheduled: true, since: sendAt, until: sendAt + 1 })).items).toHaveLength(8);
  expect((await world.person.status({})).bots.map(({ backlog }) => backlog)).toEqual([0, 0]);

  await world.gateway.stop();
  await pass(world, 10 * DAY - MINUTE);
  await world.start();
  await world.until(await world.approved('just before'), 'sent');
  world.shift(MINUTE);
  expect((await world.telegram.waitForPosts(10)).map(({ text }) => text)).toEqual(['now', 'just before', ...texts]);
});

test('the approval binds the time: until then the post can be revoked, or moved and approved again', async () => {
  const world = await startIdleWorld();
  const now = await world.store.now();
  const item = await world.approved('hello', { sendAt: iso(now + HOUR) });
  const moved = (await world.person.edit({ id: item.id, sendAt: iso(now + 5 * HOUR) })).item;
  expect(moved).toMatchObject({ state: 'awaiting_approval', sendAt: now + 5 * HOUR });
  expect(moved.contentHash).not.toBe(item.contentHash);
  expect((await world.draft('hello', { sendAt: iso(now + HOUR) })).id).toBe(item.id);

  await world.approve(moved);
  await pass(world, 2 * HOUR);
  expect(await world.claim()).toBeUndefined();
  await world.person.revoke({ id: item.id, revision: 2 });
  await world.approve((await world.person.edit({ id: item.id, revision: 2, sendAt: null })).item);
  expect((await world.attempt(item, SENT)).state).toBe('sent');
});

test.each([
  ['no host ran', 3 * DAY, 0],
  ['it waited in its lane', HOUR + MINUTE, HOUR],
])('a post that would be over an hour late because %s asks a person', async (_, first, then) => {
  const world = await startIdleWorld();
  const item = await world.approved('hello', { sendAt: iso((await world.store.now()) + HOUR) });
  await pass(world, first);
  world.shift(then);
  expect(await world.claim()).toBeUndefined();
  expect(await world.item(item)).toMatchObject({
    state: 'awaiting_approval',
    voidReason: expect.stringContaining('over an hour'),
  });
  await world.approve(item);
  expect((await world.attempt(item, SENT)).state).toBe('sent');
});

test('an approval after its time asks first, and a replay of that request is no answer', async () => {
  const world = await startIdleWorld();
  const sendAt = iso((await world.store.now()) + HOUR);
  const [item, other] = [await world.draft('one', { sendAt }), await world.draft('two', { sendAt })];
  await pass(world, HOUR + MINUTE);
  for (const _ of ['first', 'replay'])
    await expect(world.approve(item, { idempotencyKey: 'a' })).rejects.toThrow('which has passed');
  expect(await world.claim()).toBeUndefined();
  expect((await world.approve(item, { idempotencyKey: 'b' })).scheduled).toBeUndefined();
  expect((await world.approve(other, { late: true })).state).toBe('approved');
});

test('a time must have an offset, lie within 90 days, and come before the deadline', async () => {
  const world = await startIdleWorld();
  const now = await world.store.now();
  const refusals = [
    [{ sendAt: iso(now + DAY).slice(0, -1) }, 'with its offset'],
    [{ sendAt: Math.floor(now / 1000) + 60 }, 'with its offset'],
    [{ sendAt: iso(now - HOUR) }, 'has passed'],
    [{ sendAt: iso(now + 91 * DAY) }, '90 days'],
    [{ sendAt: iso(now + DAY), expiresInSeconds: 60 }, 'deadline'],
  ];
  for (const [fields, cause] of refusals) await expect(world.draft('hello', fields)).rejects.toThrow(cause);
  const weekly = await Promise.all([7, 14].map((days) => world.draft('hello', { sendAt: iso(now + days * DAY) })));
  expect(weekly[0].id).not.toBe(weekly[1].id);
});

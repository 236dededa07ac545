import { expect, test } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { SENT, startIdleWorld, UNKNOWN } from '../support/by-hand.ts';
import { CHAT, startWorld, UNGATED } from '../support/world.ts';

test('a draft repeats an active item, and not a sent one', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  expect((await world.draft()).id).toBe(item.id);
  expect((await world.draft('hello', { target: '5' })).id).not.toBe(item.id);
  await world.approve(item);
  expect((await world.draft()).id).toBe(item.id);
  await world.attempt(item, SENT);
  expect((await world.draft()).id).not.toBe(item.id);
});

test('an unconfirmed item absorbs repeats for 24 hours', async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), UNKNOWN);
  expect((await world.draft()).id).toBe(item.id);
  world.shift(DAY);
  expect((await world.draft()).id).not.toBe(item.id);
});

test('a draft does not repeat an item whose deadline has passed unswept', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  world.shift(7 * DAY);
  expect((await world.draft()).id).not.toBe(item.id);
});

test("rejected text is refused for 24 hours with the person's reason, also as it was before their edit", async () => {
  const world = await startIdleWorld();
  const { id } = await world.draft('original');
  await world.person.edit({ id, body: 'edited' });
  await world.person.decide({ id, revision: 2, decision: 'reject', reason: 'wrong channel' });
  for (const body of ['original', 'edited']) {
    await expect(world.draft(body)).rejects.toMatchObject({
      code: 'RECENTLY_REJECTED',
      message: expect.stringContaining('wrong channel'),
    });
  }
  expect((await world.draft('original', { target: '5' })).state).toBe('awaiting_approval');
  world.shift(DAY);
  expect((await world.draft('original')).state).toBe('awaiting_approval');
});

test('an Idempotency-Key makes a direct send once, whatever has changed since', async () => {
  const world = await startWorld({ files: { 'personalities/writer/config.yaml': UNGATED } });
  const send = (body = 'hello') => world.draft(body, { idempotencyKey: 'k' });
  const { id } = await send();
  await world.gateway.stop();
  expect(await send()).toMatchObject({ id, state: 'sent' });
  await world.write('messaging.json', '{}');
  expect(await send()).toMatchObject({ id, state: 'sent' });
  await expect(send('other')).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(world.telegram.posts).toHaveLength(1);
});

test('an Idempotency-Key belongs to one personality, and lasts 7 days', async () => {
  const world = await startIdleWorld();
  const host = world.as({ name: 'key:host', role: 'host' });
  const send = (personality, body) =>
    host.propose({ personality, platform: 'telegram', target: CHAT, body, idempotencyKey: 'k' });
  await send('writer', 'one');
  expect((await send('reviewed', 'two')).item.personalityId).toBe('reviewed');
  world.shift(7 * DAY);
  expect((await send('writer', 'three')).item.state).toBe('awaiting_approval');
});

test('a replayed approval does nothing, even after a revoke', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  await world.approve(item, { idempotencyKey: 'tap' });
  await world.person.revoke({ id: item.id });
  expect((await world.approve(item, { idempotencyKey: 'tap' })).state).toBe('awaiting_approval');
  await expect(world.approve(item, { round: item.round })).rejects.toThrow('changed since you viewed it');
  await expect(world.approve(await world.draft('other'), { idempotencyKey: 'tap' })).rejects.toThrow(
    'another decision',
  );
});

test('an approval of revision 1, or of its hash, does not approve revision 2', async () => {
  const world = await startIdleWorld();
  const item = await world.approved();
  await world.person.edit({ id: item.id, body: 'edited' });
  const stale = `${item.id} changed since you viewed it — revision 2 is current.`;
  await expect(world.person.decide({ id: item.id, decision: 'approve' })).rejects.toThrow(stale);
  await expect(world.approve({ ...item, revision: 2 }, { contentHash: item.contentHash })).rejects.toThrow(stale);
  const { revisions } = await world.person.history({ id: item.id });
  expect(revisions).toMatchObject([
    { text: 'hello', author: 'agent' },
    { text: 'edited', author: 'ops' },
  ]);
});

test('a claim, an attempt and an outcome whose replies were lost can each be sent again', async () => {
  const world = await startIdleWorld();
  const { id } = await world.approved();
  const twice = async (script, args) => {
    const first = await world.store.run(script, args);
    expect(await world.store.run(script, args)).toEqual(first);
  };
  await twice('claim', { bot: 'tg', chat: CHAT, token: 't', host: 'h', botGapMs: 0 });
  await twice('begin', { id, token: 't', parts: 1 });
  await twice('settle', { id, token: 't', attempt: 1, outcome: SENT });
  expect((await world.person.audit({ category: 'delivery' })).rows.map((row) => row.code)).toEqual([
    'delivery.sent',
    'delivery.attempt',
  ]);
});

import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { MINUTE } from '../../shared/limits.ts';
import { NOT_SENT, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';
import { bot, CHAT, SLACK_CHANNEL, startWorld, UNGATED } from '../support/world.ts';

test.each([{}, { personality: 'writer' }, { bot: 'tg' }, { target: `telegram:${CHAT}` }])(
  'a pause on %j stops claims and attempts',
  async (scope) => {
    const world = await startIdleWorld();
    const item = await world.approved();
    const claim = await world.claim();
    expect((await world.person.pause({ ...scope, reason: 'incident' })).open).toEqual([]);
    expect(await world.ledger.begin(claim)).toBeUndefined();
    expect(await world.claim()).toBeUndefined();
    await world.person.resume(scope);
    expect((await world.attempt(item, SENT)).state).toBe('sent');
    expect((await world.person.audit({ category: 'outbox.pause' })).rows).toMatchObject([
      { decidedBy: 'ops', cause: expect.stringContaining('incident') },
    ]);
  },
);

test('paused items keep their place while other bots go on, and flow on resume', async () => {
  const world = await startWorld({ windows: { rewakeMs: 10 * MINUTE } });
  await world.person.pause({ bot: 'tg' });
  for (const text of ['1', '2', '3']) await world.approved(text);
  await world.until(await world.approved('other', { platform: 'slack', target: SLACK_CHANNEL }), 'sent');
  expect(world.telegram.posts).toEqual([]);
  await world.person.resume({ bot: 'tg' });
  expect((await world.telegram.waitForPosts(3)).map((post) => post.text)).toEqual(['1', '2', '3']);
});

test.each([
  ['telegram', '@Example_News', '@example_NEWS', '@example_news'],
  ['whatsapp', '+15551234567', '15551234567', '15551234567'],
  ['whatsapp', '15551234567', '+15551234567', '15551234567'],
])('a pause on %s:%s also holds a draft to %s', async (platform, paused, target, lane) => {
  const world = await startIdleWorld({ settings: bot('whatsapp.0', 'wa', 'writer', {}) });
  const item = await world.approved('hello', { platform, target });
  await world.person.pause({ target: `${platform}:${paused}` });
  expect(await world.claim({ ...item, chatId: lane })).toBeUndefined();
  expect((await world.person.list({ state: 'approved', target: `${platform}:${paused}` })).items).toHaveLength(1);
  await world.person.resume({ target: `${platform}:${target}` });
  expect((await world.claim({ ...item, chatId: lane })).item.action.chat).toBe(target);
});

test('a pause holds ungated sends', async () => {
  const world = await startWorld({
    files: { 'personalities/writer/config.yaml': UNGATED },
    windows: { directWaitMs: 300 },
  });
  await world.person.pause({});
  const { item, message } = await world.agent.propose({ platform: 'telegram', target: CHAT, body: 'hello' });
  expect([item.state, world.telegram.posts.length]).toEqual(['approved', 0]);
  expect(message).toContain('NOT yet sent');
});

test('a pause holds redeliveries', async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), UNKNOWN);
  await world.person.pause({});
  world.shift(10 * MINUTE);
  await visitDueItems(world.store);
  expect((await world.item(item)).resend).toBe('redelivery');
  expect(await world.claim()).toBeUndefined();
});

test('a pause lists the attempts still open, and --revoke withdraws every approval that can be', async () => {
  const world = await startIdleWorld();
  const [open, claimed, queued, partly] = await Promise.all(
    ['a', 'b', 'c', TWO_PARTS].map((text, n) => world.approved(text, { target: `${n + 1}` })),
  );
  await world.open(open);
  await world.claim(claimed);
  await world.attempt(partly, SENT);
  expect(await world.person.pause({ revoke: true })).toMatchObject({ open: [{ id: open.id }], revoked: 4 });
  const states = await Promise.all([claimed, queued, partly].map(async (item) => (await world.item(item)).state));
  expect(states).toEqual(['awaiting_approval', 'awaiting_approval', 'failed']);
});

test.each([
  ['hello', SENT, 'sent'],
  [TWO_PARTS, SENT, 'failed'],
  ['hello', NOT_SENT, 'failed'],
  ['hello', UNKNOWN, 'unconfirmed'],
])('after --revoke, a call that was under way ends and nothing follows it (%#)', async (body, outcome, state) => {
  const world = await startIdleWorld();
  const item = await world.approved(body);
  const attempt = await world.open(item);
  await world.person.pause({ revoke: true });
  await world.ledger.settle(attempt, outcome);
  await world.person.resume({});
  world.shift(10 * MINUTE);
  await visitDueItems(world.store);
  expect(await world.claim()).toBeUndefined();
  expect((await world.item(item)).state).toBe(state);
});

test.each([
  { bot: 'tgg' },
  { personality: 'writter' },
  { target: CHAT },
  { target: 'slack:#general' },
  { bot: 'tg', personality: 'writer' },
])('a pause on %j, which would stop nothing, is refused', async (scope) => {
  const world = await startIdleWorld();
  await expect(world.person.pause(scope)).rejects.toMatchObject({ name: 'OutboxError' });
  expect((await world.person.status({})).pauses).toEqual([]);
});

test('resuming one scope lifts no other pause', async () => {
  const world = await startIdleWorld();
  await world.person.pause({ bot: 'tg' });
  await expect(world.person.resume({})).rejects.toThrow('Paused: bot tg');
});

test('a pause on what nothing allows and no item names is refused, with the nearest match', async () => {
  const files = {
    'messaging.json': '{"writer":["telegram:-1001"]}',
    'personalities/other/config.yaml': 'outbound_policy.chanels: x',
  };
  const world = await startWorld({ roles: [], files });
  await expect(world.person.pause({ target: 'telegram:1001' })).rejects.toThrow('Did you mean "telegram:-1001"?');
  await expect(world.person.pause({ personality: 'Writer' })).rejects.toThrow('Did you mean "writer"?');
  await expect(world.person.pause({ bot: 'TG' })).rejects.toThrow('Did you mean "tg"?');
  await expect(world.person.pause({ target: 'tool:pay' })).rejects.toThrow('nothing was paused');
  expect((await world.person.status({})).pauses).toEqual([]);

  await world.agent.proposeToolCall({ tool: 'pay' });
  for (const scope of [{ target: 'telegram:-1001' }, { personality: 'other' }, { target: 'tool:pay' }]) {
    expect((await world.person.pause(scope)).note).toBeUndefined();
  }
});

test('a pause that only a wildcard covers says that nothing has gone there yet', async () => {
  const world = await startIdleWorld();
  await world.draft();
  const { note, pauses } = await world.person.pause({ target: `telegram:${CHAT.slice(1)}` });
  expect(note).toMatch(new RegExp(`^Nothing has gone to .* yet.*Did you mean "telegram:${CHAT}"`));
  expect(pauses).toHaveLength(1);
});

test("a second pause keeps the first one's reason, and is not lifted by someone who saw only the first", async () => {
  const world = await startIdleWorld();
  const [first] = (await world.person.pause({ reason: 'incident' })).pauses;
  world.shift(MINUTE);
  const [second] = (await world.as({ name: 'key:two', role: 'admin' }).pause({ reason: 'audit' })).pauses;
  expect(second).toMatchObject({ ...first, again: { reason: 'audit', by: 'key:two' } });
  await expect(world.person.resume({ at: first.at })).rejects.toThrow('still paused');
  expect((await world.person.resume({ at: second.again.at })).pauses).toEqual([]);
});

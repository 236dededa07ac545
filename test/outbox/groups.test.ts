import { expect, test } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { bot, CHAT, eventually, GATED, SLACK_CHANNEL, startWorld } from '../support/world.ts';

const TO = [`telegram:${CHAT}`, `slack:${SLACK_CHANNEL}`, 'telegram:@News'];
const viewed = (items) => items.map(({ id, revision }) => ({ id, revision }));

test('a draft for several destinations is decided and edited as one, and each is delivered on its own', async () => {
  const world = await startWorld();
  const propose = (more) => world.agent.propose({ to: [...TO, 'telegram:@news'], body: 'Launch', ...more });
  const { items, message } = await propose({ idempotencyKey: 'k' });
  expect(items.map(({ chatId }) => chatId)).toEqual([CHAT, SLACK_CHANNEL, '@News']);
  expect(new Set(items.map(({ groupId }) => groupId))).toEqual(new Set([expect.stringMatching(/^grp_/)]));
  expect(message.match(/NOT sent/g)).toHaveLength(3);
  for (const again of [{ idempotencyKey: 'k' }, {}])
    expect(viewed((await propose(again)).items)).toEqual(viewed(items));
  expect(viewed((await world.person.list({ groupId: items[0].groupId })).items)).toEqual(viewed(items));

  const edited = (await world.person.editSeveral({ items: viewed(items), body: 'Launch day' })).items;
  const stale = [...viewed(edited.slice(0, 2)), ...viewed(items.slice(2))];
  await expect(world.person.decideSeveral({ decision: 'approve', items: stale })).rejects.toThrow(
    `${items[2].id} changed`,
  );
  expect((await world.person.list({})).items).toHaveLength(3);

  world.slack.failNext({ kind: 'error', name: 'channel_not_found' });
  await world.person.decideSeveral({ decision: 'approve', items: viewed(edited.slice(0, 2)) });
  await Promise.all([world.until(items[0], 'sent'), world.until(items[1], 'failed')]);
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['Launch day']);
  expect((await world.item(items[2])).state).toBe('awaiting_approval');
});

test('if any destination is refused, nothing is stored', async () => {
  const world = await startWorld({
    roles: [],
    files: { 'messaging.json': '{"writer":["telegram:*","email:*"]}' },
    settings: { ...bot('email.accounts.0', 'mail', 'writer', {}), 'limits.pendingPerPersonality': 2 },
  });
  const propose = (to, more) => world.agent.propose({ to, body: 'hi', ...more });
  await expect(propose(TO)).rejects.toMatchObject({
    code: 'TARGET_NOT_ALLOWED',
    message: expect.stringContaining(TO[1]),
  });
  await expect(propose(['telegram:1', 'telegram:2', 'telegram:3'])).rejects.toMatchObject({ code: 'TOO_MANY_PENDING' });
  await expect(propose(['telegram:1', 'telegram:2'], { thread: '5' })).rejects.toThrow('one chat');
  await expect(propose(['telegram:1'], { subject: 'News' })).rejects.toThrow('no subject');
  await world.person.decide({ id: (await propose('telegram:2')).item.id, decision: 'reject' });
  await expect(propose(['telegram:1', 'telegram:2'])).rejects.toMatchObject({ code: 'RECENTLY_REJECTED' });
  expect((await world.person.list({})).items).toEqual([]);

  const { items } = await propose(['telegram:1', 'email:a@example.com'], { subject: 'News' });
  expect(items.map(({ subject }) => subject)).toEqual([undefined, 'News']);
});

test('several items that are approved together keep their order', async () => {
  const world = await startWorld();
  const texts = Array.from({ length: 12 }, (_, n) => `part ${n}`);
  const items = await Promise.all(texts.map((text) => world.draft(text)));
  await world.person.decideSeveral({ decision: 'approve', items: viewed(items) });
  expect((await world.telegram.waitForPosts(12)).map(({ text }) => text)).toEqual(texts);
});

test('a group costs one review, even when its first item has been rejected', async () => {
  const model = await startModel();
  const world = await startWorld({
    roles: [],
    settings: { provider: 'custom', model: 'm', baseUrl: model.url },
    files: {
      'personalities/writer/config.yaml': `${GATED}outbound_policy.approver_personality: editor\n`,
      'personalities/editor/SOUL.md': 'Check it.',
      'personalities/editor/config.yaml': 'name: Editor',
    },
  });
  const { items } = await world.agent.propose({ to: TO, body: 'Launch' });
  await world.person.decide({ id: items[0].id, decision: 'reject' });
  await world.start(['reviewer']);
  await eventually(async () => expect((await world.person.list({ state: 'awaiting_approval' })).items).toHaveLength(2));
  expect(model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests[0])).toMatch(new RegExp(`${SLACK_CHANNEL}.*@News`));
  await model.close();
});

test('an approver composes as a personality that they may decide for, and the draft takes the ordinary path', async () => {
  const world = await startWorld({ roles: [] });
  const ann = world.as({ name: 'key:ann', role: 'approver', personalities: ['writer'] });
  const { item } = await ann.compose({ personality: 'writer', to: TO[0], body: 'By hand' });
  expect(await ann.show({ id: item.id })).toMatchObject({
    item: { state: 'awaiting_approval' },
    revision: { author: 'key:ann' },
  });
  await expect(ann.compose({ personality: 'other', to: TO[0], body: 'x' })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
  await expect(ann.compose({ personality: 'writer', to: TO[0], body: 'x', origin: TO[0] })).rejects.toThrow('origin');
});

test('an edit of several leaves alone, and approved, each item that it does not change', async () => {
  const settings = bot('email.accounts.0', 'mail', 'writer', {});
  const world = await startWorld({ roles: [], settings });
  const { items } = await world.agent.propose({ to: [TO[0], 'email:ann@example.com'], subject: 'Lunch', body: 'Hi' });
  await world.person.decideSeveral({ decision: 'approve', items: viewed(items) });
  const before = await world.item(items[0]);
  const edit = { items: viewed(items), subject: 'Launch', idempotencyKey: 'k' };
  for (const _ of ['first', 'replay'])
    expect((await world.person.editSeveral(edit)).items).toMatchObject([
      { revision: 1, state: 'approved', round: before.round, updatedAt: before.updatedAt },
      { revision: 2, state: 'awaiting_approval', subject: 'Launch' },
    ]);

  // It is still part of the decision, so a stale view of it changes none.
  await world.person.edit({ id: items[0].id, body: 'Hello' });
  const stale = items.map(({ id }, nth) => ({ id, revision: nth + 1 }));
  await expect(world.person.editSeveral({ items: stale, subject: 'Brunch' })).rejects.toThrow(`${items[0].id} changed`);
});

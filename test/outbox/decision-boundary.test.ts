import { expect, test } from 'vitest';
import { MINUTE } from '../../shared/limits.ts';
import { startIdleWorld } from '../support/by-hand.ts';
import { bot, CHAT, GATED, startWorld, UNGATED } from '../support/world.ts';

const POLICY = 'personalities/writer/config.yaml';
const TEXT = 'We need more information before we can investigate.';
const TICKET = { eventId: 'evt-1', dataClass: 'support', uncertainty: 'no account context', expiresInSeconds: 900 };

/** Posts to one chat keep their order, so once a later post has arrived, an earlier one is not merely late. */
async function expectOnlyALaterPost(world) {
  await world.until(await world.approved('later'), 'sent');
  expect(world.telegram.posts.map((post) => post.text)).toEqual(['later']);
}

test('approved in time: it is posted, and the record has every field but the text', async () => {
  const world = await startWorld({ settings: { 'notify.ownerName': 'support-approver' } });
  const item = await world.draft(TEXT, TICKET);
  await world.approve(item, { reason: 'checked' });
  await world.until(item, 'sent');
  expect(world.telegram.posts).toMatchObject([{ chatId: CHAT, text: TEXT }]);

  const { rows } = await world.person.audit({ category: 'outbox.approve' });
  expect(rows).toEqual([
    {
      id: expect.stringMatching(/^\d+-\d+$/),
      at: expect.any(Number),
      code: 'outbox.approve',
      category: 'audit.approval',
      severity: 'info',
      cause: 'approved revision 1: checked',
      decidedBy: 'ops',
      role: 'admin',
      itemId: item.id,
      eventId: 'evt-1',
      operation: 'deliver-draft',
      personalityId: 'writer',
      botKey: 'tg',
      platform: 'telegram',
      chatId: CHAT,
      destinationClass: 'third-party',
      dataClass: 'support',
      revision: 1,
      contentHash: item.contentHash,
      state: 'approved',
      routeVersion: item.routeVersion,
      uncertainty: 'no account context',
      rule: 'gated',
      expiresAt: item.createdAt + 15 * MINUTE,
      owner: 'support-approver',
      receipt: world.telegram.posts[0].messageId,
    },
  ]);
});

test('rejected: nothing is posted, and the agent is told why', async () => {
  const world = await startWorld();
  const { id } = await world.draft(TEXT, TICKET);
  await world.person.decide({ id, decision: 'reject', reason: 'too vague' });
  expect((await world.agent.show({ id })).message).toContain('too vague');
  await expectOnlyALaterPost(world);
});

test('the approval runs out: nothing is posted', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.approved(TEXT, TICKET);
  world.shift(15 * MINUTE);
  await world.start();
  await world.until(item, 'expired');
  await expectOnlyALaterPost(world);
});

test.each([
  [
    'the bot is rebound',
    (world) => world.set({ 'telegram.bots.0.bind.type': 'personality', 'telegram.bots.0.bind.name': 'writer' }),
  ],
  ['the policy changes', (world) => world.write(POLICY, `${GATED}outbound_policy.channels: telegram\n`)],
])('%s after approval: nothing is posted until a person decides again', async (_name, change) => {
  const world = await startIdleWorld();
  const item = await world.approved(TEXT, TICKET);
  await change(world);
  await world.start();
  const voided = await world.until(item, 'awaiting_approval');
  expect(voided.voidReason).toContain('changed after it was approved');
  await expectOnlyALaterPost(world);
  expect((await world.approve(voided)).routeVersion).not.toBe(item.routeVersion);
  await world.until(item, 'sent');
});

test.each([
  [
    'the bot is bound to someone else',
    (world) => world.set({ 'telegram.bots.0.bind.name': 'other' }),
    'no longer bound',
  ],
  [
    'the target leaves the allowlist',
    (world) => world.write('messaging.json', '{"writer":["slack:*"]}'),
    'allowed messaging targets',
  ],
])('%s: it fails, and a retry does not post it either', async (_name, change, reason) => {
  const world = await startWorld({ roles: [] });
  const item = await world.approved();
  await change(world);
  await world.start();
  const failed = await world.until(item, { state: 'failed', failureReason: expect.stringContaining(reason) });
  await world.person.retry({ id: item.id });
  await world.until(item, { state: 'failed', round: failed.round + 1 });
  expect(world.telegram.posts).toEqual([]);
});

test('an unrelated edit voids nothing, nor does a change made before the approval', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft();
  await world.write(POLICY, `${GATED}outbound_policy.channels: telegram slack\n`);
  await world.approve(item);
  await world.write(POLICY, `name: Writer\n${GATED}outbound_policy.channels: slack telegram\n`);
  await world.set({ 'telegram.bots.0.token': '123456:rotated', ...bot('telegram.bots.1', 'new', 'other', {}) });
  await world.start();
  await world.until(item, 'sent');
});

test('hosts whose files differ each void an approval at most once', async () => {
  const world = await startWorld({ roles: [] });
  const differing = (channels) =>
    world.addHost({ roles: [], files: { [POLICY]: `${GATED}outbound_policy.channels: ${channels}\n` } });
  const [one, two] = [await differing('telegram'), await differing('telegram slack')];
  const item = await world.draft();
  for (const [host, state] of [
    [one, 'awaiting_approval'],
    [two, 'awaiting_approval'],
    [one, 'sent'],
  ]) {
    await world.approve(item);
    await host.start(['publisher']);
    await world.until(item, state);
    await host.gateway.stop();
  }
});

test('a send that one host lets through waits for a person if the publishing host gates it', async () => {
  const world = await startWorld({ roles: [], settings: { 'channel_filter.telegram.ownerUserId': '4242' } });
  await world.addHost({ roles: ['publisher'], settings: { 'channel_filter.telegram.ownerUserId': undefined } });
  const lax = await world.addHost({ roles: [], files: { [POLICY]: UNGATED } });
  expect((await world.draft('to the owner', { target: '4242' })).state).toBe('awaiting_approval');
  expect((await lax.agent.propose({ platform: 'telegram', target: CHAT, body: 'hello' })).message).toContain(
    'NOT sent',
  );
  expect(world.telegram.posts).toEqual([]);
});

test('request-change goes to the agent, whose revision comes back to a person', async () => {
  const world = await startWorld();
  const { id } = await world.draft('first try');
  await expect(world.person.decide({ id, decision: 'request-change' })).rejects.toThrow('needs a reason');
  const told = world.agent.show({ id, wait: 20 });
  await world.person.decide({ id, decision: 'request-change', reason: 'name the date' });
  expect((await told).message).toContain('name the date');
  const { item } = await world.agent.revise({ id, revision: 1, body: 'second try' });
  expect(item).toMatchObject({ id, revision: 2, state: 'awaiting_approval' });
  await world.until(await world.approve(item), 'sent');
  expect(world.telegram.posts).toMatchObject([{ text: 'second try' }]);
});

test('hold pulls back an approval, with its reason and owner', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.approved();
  const { item } = await world.person.decide({ id, decision: 'hold', reason: 'legal is reading', owner: 'legal' });
  expect(item).toMatchObject({ state: 'awaiting_approval', hold: { reason: 'legal is reading', owner: 'legal' } });
  expect((await world.person.history({ id })).rows.at(-1)).toMatchObject({ code: 'outbox.hold', owner: 'legal' });
  await world.start();
  await expectOnlyALaterPost(world);
});

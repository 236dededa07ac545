import { expect, onTestFinished, test } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { recordTold } from '../../queues/ledger.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { utcTime } from '../../shared/describe.ts';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { NOT_SENT, REFUSED, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';
import { holdCallDeadlines } from '../support/held-timers.ts';
import { bot, eventually, SLACK_CHANNEL, startWorld } from '../support/world.ts';

const toSlack = { platform: 'slack', target: SLACK_CHANNEL };
const calls = (standIn) => standIn.requests.filter((request) => request.posting);
const attemptsOf = async (world, { id }) => (await world.person.show({ id })).attempts;

async function tenMinutesLater(world) {
  world.shift(10 * MINUTE);
  await visitDueItems(world.store);
}

test('a post that Telegram stores and never answers is one request, unconfirmed, and the lane moves on', async () => {
  const world = await startWorld();
  const deadlines = holdCallDeadlines(world);
  world.telegram.failNext({ kind: 'silence', stored: true });
  const item = await world.approved('first');
  await world.telegram.waitForPosts(1);
  deadlines.runOut();
  await world.until(item, 'unconfirmed');
  await world.until(await world.approved('second'), 'sent');
  expect(calls(world.telegram)).toHaveLength(2);
  expect((await world.agent.show({ id: item.id })).message).toContain('may or may not have reached');
  expect((await world.person.resolve({ id: item.id, outcome: 'delivered' })).item.state).toBe('sent');
});

test('restarts resend nothing; ten minutes of doubt do, once at most, and marked', async () => {
  const world = await startWorld();
  world.telegram.failWith(({ posting }) => (posting ? { kind: 'reset', stored: true } : undefined));
  const item = await world.until(await world.approved(), 'unconfirmed');
  for (let restart = 0; restart < 3; restart++) {
    await world.gateway.stop();
    await world.start();
  }
  expect(calls(world.telegram)).toHaveLength(1);

  await tenMinutesLater(world);
  await eventually(async () =>
    expect((await attemptsOf(world, item)).filter(({ outcome }) => outcome === 'unknown')).toHaveLength(2),
  );
  await tenMinutesLater(world);
  const after = await world.item(item);
  expect(after).toMatchObject({ state: 'unconfirmed', possibleDuplicate: true });
  expect([after.resend, after.resendAt]).toEqual([undefined, undefined]);
  expect(calls(world.telegram)).toHaveLength(2);
  const { rows } = await world.person.audit({ category: 'delivery.attempt' });
  expect(rows.filter((row) => row.cause.includes('possible duplicate'))).toHaveLength(1);
});

test('with delivery.unconfirmed: hold, only a person sends it again', async () => {
  const world = await startWorld({ settings: { 'delivery.unconfirmed': 'hold' } });
  world.telegram.failNext({ kind: 'server-error' });
  const item = await world.until(await world.approved(), 'unconfirmed');
  await tenMinutesLater(world);
  await world.until(item, { state: 'unconfirmed', delayReason: expect.stringContaining('hold') });
  expect(calls(world.telegram)).toHaveLength(1);
  await world.person.resolve({ id: item.id, outcome: 'resend' });
  await world.until(item, { state: 'sent', possibleDuplicate: true });
});

test('a redelivery is rechecked: a target taken off the allowlist is not posted to', async () => {
  const world = await startWorld();
  world.telegram.failNext({ kind: 'reset' });
  const item = await world.until(await world.approved(), 'unconfirmed');
  await world.write('messaging.json', '{}');
  await tenMinutesLater(world);
  await world.until(item, { state: 'unconfirmed', delayReason: expect.stringContaining('allowed messaging targets') });
  expect(calls(world.telegram)).toHaveLength(1);
});

test('nothing is redelivered once the approval has run out, and the doubt stays on show', async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), UNKNOWN);
  world.shift(30 * DAY);
  await visitDueItems(world.store);
  expect(await world.claim()).toBeUndefined();
  expect((await world.item(item)).state).toBe('unconfirmed');
});

test.each([REFUSED, NOT_SENT])('a later $kind does not clear an earlier unknown', async (outcome) => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), UNKNOWN);
  await tenMinutesLater(world);
  expect((await world.attempt(item, outcome)).state).toBe('unconfirmed');
});

test.each([{ kind: 'reset' }, { kind: 'error', name: 'internal_error' }])(
  'Slack stores the post, then $kind: the read-back finds it',
  async (fault) => {
    const world = await startWorld();
    world.slack.failNext({ ...fault, stored: true });
    const item = await world.until(await world.approved('hello', toSlack), 'sent');
    expect(await attemptsOf(world, item)).toMatchObject([{ outcome: 'sent', settledBy: 'read-back' }]);
    expect(calls(world.slack)).toHaveLength(1);
  },
);

test('Slack is not redelivered to while its history cannot be read, and later posts are not held up', async () => {
  const world = await startWorld();
  world.slack.failNext({ kind: 'reset', stored: true });
  world.slack.failWith(({ method }) => (method === 'conversations.history' ? { kind: 'server-error' } : undefined));
  const item = await world.until(await world.approved('first', toSlack), 'unconfirmed');
  await tenMinutesLater(world);
  await world.until(item, { delayReason: expect.stringContaining('history') });
  await world.until(await world.approved('second', toSlack), 'sent');
  world.slack.failWith();
  await world.until(item, 'sent');
  expect(calls(world.slack)).toHaveLength(2);
});

test('a Slack post that is not in the history is redelivered', async () => {
  const world = await startWorld();
  world.slack.failNext({ kind: 'reset' });
  const item = await world.until(await world.approved('hello', toSlack), 'unconfirmed');
  await tenMinutesLater(world);
  await world.until(item, 'sent');
  expect(world.slack.posts).toHaveLength(1);
});

async function withDiscord(options) {
  const discord = await startDiscord({ rateLimits: false });
  onTestFinished(() => discord.close());
  const settings = bot('discord.bots.0', 'dc', 'writer', { token: 'discord-token', apiUrl: discord.url });
  return { discord, settings, to: { platform: 'discord', target: '1234567890123456789' }, ...options };
}

test('an unknown Discord post is settled at once by its nonce, with one message', async () => {
  const { discord, settings, to } = await withDiscord();
  const world = await startWorld({ settings });
  discord.failNext({ kind: 'reset', stored: true });
  const item = await world.until(await world.approved('hello', to), 'sent');
  expect(item.possibleDuplicate).toBeUndefined();
  expect([calls(discord).length, discord.posts.length]).toEqual([2, 1]);
});

test('a nonce is not replayed after 60 seconds', async () => {
  const { settings, to } = await withDiscord();
  const world = await startIdleWorld({ settings });
  const item = await world.attempt(await world.approved('hello', to), UNKNOWN);
  expect(item.resend).toBe('replay');
  world.shift(MINUTE);
  expect(await world.open(item)).toBeUndefined();
  expect(await world.claim(item)).toBeUndefined();
});

test('a late confirmation fences off the redelivery that had been claimed', async () => {
  const world = await startIdleWorld();
  const item = await world.approved();
  const frozen = await world.open(item);
  await tenMinutesLater(world);
  await tenMinutesLater(world);
  const redelivery = await world.claim();
  await world.ledger.settle(frozen, SENT);
  expect(await world.ledger.begin(redelivery)).toBeUndefined();
  expect((await world.item(item)).state).toBe('sent');
});

test.each([
  ['hello', 'sent'],
  [TWO_PARTS, 'abandoned'],
])('a late confirmation of an abandoned item is recorded, and sends nothing more (%#)', async (body, state) => {
  const world = await startIdleWorld();
  const item = await world.approved(body);
  const frozen = await world.open(item);
  world.shift(MINUTE);
  await world.person.resolve({ id: item.id, outcome: 'abandon' });
  await world.ledger.settle(frozen, SENT);
  expect(await world.item(item)).toMatchObject({ state, partsSent: 1 });
  expect(await world.claim()).toBeUndefined();
});

test('with nobody to tell, the ten minutes run from when it became unconfirmed, and the item says when they end', async () => {
  const world = await startIdleWorld();
  const approved = await world.approved();
  await world.open(approved);
  world.shift(60 * MINUTE);
  await visitDueItems(world.store);
  const { item, message } = await world.agent.show({ id: approved.id });
  expect(item).toMatchObject({ state: 'unconfirmed', resendAt: item.updatedAt + 10 * MINUTE });
  expect(message).toContain(`sent once more at ${utcTime(item.resendAt)}`);
  expect(await world.claim()).toBeUndefined();
  await tenMinutesLater(world);
  expect((await world.claim()).item.id).toBe(item.id);
});

test('where a person can be told, the ten minutes run from when they were', async () => {
  const world = await startWorld({ roles: ['publisher'], settings: { 'channel_filter.telegram.ownerUserId': 5001 } });
  world.telegram.failNext({ kind: 'reset' });
  const item = await world.until(await world.approved(), { state: 'unconfirmed', resendsOnceTold: true });
  await tenMinutesLater(world);
  expect((await world.item(item)).resend).toBeUndefined();

  await recordTold(world.store, { ...item, round: item.round - 1 });
  expect((await world.item(item)).resendAt).toBeUndefined();
  const before = await world.store.now();
  await recordTold(world.store, item);
  expect((await world.item(item)).resendAt).toBeGreaterThanOrEqual(before + 10 * MINUTE);
  await tenMinutesLater(world);
  await eventually(async () => {
    await visitDueItems(world.store);
    expect((await world.item(item)).state).toBe('sent');
  });
});

test("after a person's resend goes unanswered too, only a person sends it again", async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), UNKNOWN);
  await world.person.resolve({ id: item.id, outcome: 'resend' });
  await world.attempt(item, UNKNOWN);
  await tenMinutesLater(world);
  expect(await world.claim()).toBeUndefined();
});

test("no resend and no retry outlasts the agent's deadline", async () => {
  const world = await startIdleWorld();
  const early = await world.attempt(await world.approved('early', { expiresInSeconds: 300 }), UNKNOWN);
  expect((await world.person.resolve({ id: early.id, outcome: 'resend' })).item.expiresAt).toBe(early.deadline);
  const late = await world.attempt(await world.approved('late', { target: '5', expiresInSeconds: 300 }), UNKNOWN);
  const partly = await world.approved(TWO_PARTS, { target: '6', expiresInSeconds: 300 });
  await world.attempt(partly, SENT);
  await world.attempt(partly, REFUSED);

  await tenMinutesLater(world);
  await expect(world.person.resolve({ id: late.id, outcome: 'resend' })).rejects.toThrow('deadline');
  await expect(world.person.retry({ id: partly.id })).rejects.toThrow('deadline');
  for (const item of [early, late, partly]) expect(await world.claim(item)).toBeUndefined();
});

test('a host that was frozen past the deadline of its call records the answer that waits in its socket', async () => {
  const world = await startWorld({ windows: { platformCallMs: 2000 } });
  world.telegram.failWith(({ posting }) => {
    // The stand-in shares this process, and has written its answer by the time the whole process stands still.
    if (posting) setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100));
  });
  const item = await world.approved();
  await eventually(async () => expect((await attemptsOf(world, item))[0].endedAt).toBeDefined());
  expect(await attemptsOf(world, item)).toMatchObject([{ outcome: 'sent' }]);
});

test('a post whose host died before the call goes out by itself, and fails at the third such death', async () => {
  const world = await startIdleWorld();
  const item = await world.approved();
  const states = [];
  for (let death = 0; death < 3; death++) {
    await world.claim();
    world.shift(MINUTE);
    await visitDueItems(world.store);
    states.push((await world.item(item)).state);
  }
  expect(states).toEqual(['approved', 'approved', 'failed']);
  expect((await world.item(item)).failureReason).toBe('interrupted before the platform call; not sent — Retry');
});

import { expect, test } from 'vitest';
import { recordTold } from '../../queues/ledger.ts';
import { openReadBackRecords } from '../../queues/read-back.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { HOUR, MINUTE } from '../../shared/limits.ts';
import { holdCallDeadlines } from '../support/held-timers.ts';
import { bot, CHAT, eventually, startWorld } from '../support/world.ts';

const OWNER = '5151';
const LOST_ANSWER = { kind: 'reset', stored: true };
const LOST_REQUEST = { kind: 'reset' };

/** A second bot has a lane of its own to the same chat. */
const TWO_BOTS = {
  settings: ({ telegram }) =>
    bot('telegram.bots.1', 'other', 'writer', { token: '654321:other', apiRoot: telegram.url }),
};

/** `CHAT` is a channel. Telegram's clock moves with the store's, `skewMs` ahead of it. */
async function startChannel({ channel = {}, skewMs = 0, settings = () => ({}), ...options } = {}) {
  let shiftMs = 0;
  const world = await startWorld({
    standIns: { channels: { [CHAT]: channel }, clockShiftMs: () => shiftMs + skewMs },
    settings: (standIns) => ({ 'channel_filter.telegram.ownerUserId': OWNER, ...settings(standIns) }),
    roles: ['publisher', 'reconciler'],
    windows: { rewakeMs: 100 },
    ...options,
  });
  const { telegram } = world;
  const forwardCalls = () => telegram.requests.filter(({ method }) => method === 'forwardMessage');
  return Object.assign(world, {
    forwardCalls,
    copies: (text) => telegram.posts.filter((post) => post.text === text).length,
    sent: async (text, more) => world.until(await world.approved(text, more), 'sent'),
    attempts: async ({ id }) => (await world.person.show({ id })).attempts,
    byHand: (fields, times = 1) => Array.from({ length: times }, () => telegram.postByHand(CHAT, fields)),
    async later(ms) {
      shiftMs += ms;
      world.shift(ms);
      await visitDueItems(world.store);
    },
    async send(fault, text, more) {
      telegram.failNext(fault);
      const posted = telegram.nextRequest(({ posting }) => posting);
      const item = await world.approved(text, more);
      await posted;
      return item;
    },
    /** Tells a person of the unconfirmed item, and waits out the time before its resend. */
    async reachResend(item) {
      await recordTold(world.store, await world.until(item, 'unconfirmed'));
      await world.later(11 * MINUTE);
    },
    async expectResend(item) {
      await world.reachResend(item);
      await world.until(item, 'sent');
      expect((await world.attempts(item)).map(({ outcome }) => outcome).slice(-2)).toEqual(['unknown', 'sent']);
    },
    async expectFound(item, text) {
      const { receipt, possibleDuplicate } = await world.until(item, 'sent');
      expect(possibleDuplicate).toBeUndefined();
      expect((await world.attempts(item)).at(-1)).toMatchObject({ settledBy: 'read-back' });
      expect(receipt.messageId).toBe(telegram.posts.findLast((post) => post.text === text).messageId);
      expect(forwardCalls().length).toBeLessThanOrEqual(20);
      expect(telegram.forwards.filter(({ to, silent, deleted }) => to !== OWNER || !silent || !deleted)).toEqual([]);
      return receipt;
    },
  });
}

test('a post whose answer was lost is found with one silent forward, which is deleted', async () => {
  const world = await startChannel();
  await world.sent('before');
  const receipt = await world.expectFound(await world.send(LOST_ANSWER, 'news'), 'news');
  expect(receipt).toEqual({ messageId: '3', url: 'https://t.me/c/1234567890/3' });
  expect([world.forwardCalls().length, world.copies('news')]).toEqual([1, 1]);
});

test.each([0, 7, 900])('a first post is found in a channel that has %i messages and no receipt', async (count) => {
  const world = await startChannel();
  world.byHand({ text: 'old' }, count);
  await world.later(HOUR);
  const item = await world.send(LOST_ANSWER, 'news');
  if (count > 100) await world.reachResend(item);
  await world.expectFound(item, 'news');
});

test.each(['a later receipt', 'the pinned message'])('%s shows where to look in a long channel', async (clue) => {
  const pinned = clue === 'the pinned message' && { pinned_message: { message_id: 99_990, date: 1 } };
  const world = await startChannel({ channel: { ...pinned } });
  world.byHand({ text: 'old', date: 1 }, 100_000);
  const item = await world.send(LOST_ANSWER, 'news');
  if (!pinned) {
    await world.sent('next');
    // The first look may have used up its share before there was a later receipt.
    await recordTold(world.store, await world.item(item));
    await world.later(11 * MINUTE);
  }
  await world.expectFound(item, 'news');
});

test('deleted ids, service messages and posts by hand are passed over', async () => {
  const world = await startChannel();
  await world.sent('before');
  for (const fields of ['service message', { text: 'by hand' }, 'deleted', { caption: 'news' }]) world.byHand(fields);
  await world.expectFound(await world.send(LOST_ANSWER, 'news'), 'news');
});

test('a run of deleted ids is crossed before any resend', async () => {
  const world = await startChannel();
  await world.sent('before');
  world.byHand('deleted', 5);
  const item = await world.until(await world.send(LOST_ANSWER, 'news'), 'unconfirmed');
  await world.reachResend(item);
  await world.expectFound(item, 'news');
});

test('text that Telegram normalises is found, and recorded as altered', async () => {
  const world = await startChannel();
  const receipt = await world.expectFound(await world.send(LOST_ANSWER, 'a\tb\r\nc\n'), 'a b\nc');
  expect(receipt.altered).toBe(true);
});

test.each([-HOUR, HOUR])("the post is found when Telegram's clock is %i ms ahead", async (skewMs) => {
  const world = await startChannel({ skewMs });
  await world.expectFound(await world.send(LOST_ANSWER, 'news'), 'news');
});

test.each([-HOUR, 0, HOUR])('the same text posted by hand just before proves nothing (skew %i)', async (skewMs) => {
  const world = await startChannel({ skewMs });
  await world.sent('before');
  world.byHand({ text: 'news' });
  await world.later(10_000);
  await world.expectResend(await world.send(LOST_REQUEST, 'news'));
  expect(world.telegram.forwards.map(({ text }) => text)).toContain('news');
});

test("a forward of the same text from another channel is not the bot's post", async () => {
  const world = await startChannel();
  const item = await world.send(LOST_REQUEST, 'news');
  const origin = { type: 'channel', chat: { id: -100777 }, message_id: 2, date: Math.ceil(Date.now() / 1000) };
  world.byHand({ text: 'news', forward_origin: origin });
  await world.expectResend(item);
});

test('an earlier part with the same text does not prove the next part', async () => {
  const world = await startChannel();
  const part = 'a'.repeat(4096);
  let posts = 0;
  world.telegram.failWith(({ posting }) => (posting && ++posts === 2 ? LOST_REQUEST : undefined));
  await world.expectResend(await world.approved(part + part));
  expect(world.copies(part)).toBe(2);
});

test("another item's message is not taken while its answer is on the way, under either name of the channel", async () => {
  const world = await startChannel({ channel: { username: 'example_news' } });
  const item = await world.until(await world.send(LOST_REQUEST, 'news'), 'unconfirmed');
  let answer = () => {};
  const until = new Promise((resolve) => {
    answer = resolve;
  });
  const other = await world.send({ kind: 'delay', until, stored: true }, 'news', { target: '@example_news' });
  await world.later(20_000);
  await eventually(() => expect(world.telegram.forwards).toMatchObject([{ text: 'news', deleted: true }]));
  answer();
  await world.until(other, 'sent');
  await world.expectResend(item);
  expect(world.copies('news')).toBe(2);
});

test('one message settles only one of two unknown items with its text', async () => {
  const world = await startChannel(TWO_BOTS);
  world.telegram.failWith(({ method }) => (method === 'getChat' ? { kind: 'server-error' } : undefined));
  const items = [
    await world.send(LOST_REQUEST, 'news', { bot: 'tg' }),
    await world.send(LOST_ANSWER, 'news', { bot: 'other' }),
  ];
  for (const item of items) await recordTold(world.store, await world.until(item, 'unconfirmed'));
  world.telegram.failWith();
  await world.later(11 * MINUTE);
  for (const item of items) await world.until(item, 'sent');
  expect(world.copies('news')).toBe(2);
});

test('of two looks that match one message at the same moment, only one may take it', async () => {
  const { store } = await startChannel({ roles: [] });
  const take = (itemId) =>
    openReadBackRecords(store, 'telegram', { itemId, revision: 1, part: 1 }, 1).takeMessage(CHAT, 7);
  expect(await Promise.all(['obx_a', 'obx_b', 'obx_a'].map(take))).toEqual([true, false, true]);
});

test('a post that lands after a later one is found', async () => {
  const world = await startChannel();
  const deadlines = holdCallDeadlines(world);
  let land = () => {};
  const until = new Promise((resolve) => {
    land = resolve;
  });
  const slow = await world.send({ kind: 'delay', until }, 'slow');
  deadlines.runOut();
  const item = await world.until(slow, 'unconfirmed');
  await world.sent('next');
  await recordTold(world.store, item);
  land();
  await world.telegram.waitForPosts(2);
  await world.later(11 * MINUTE);
  await world.expectFound(item, 'slow');
});

test('a post that overtook an earlier attempt is found below the receipt of that one', async () => {
  const world = await startChannel(TWO_BOTS);
  world.telegram.failWith(({ method }) => (method === 'getChat' ? { kind: 'server-error' } : undefined));
  const until = world.telegram.nextPost();
  const slow = await world.send({ kind: 'delay', until }, 'slow', { bot: 'other' });
  const item = await world.send(LOST_ANSWER, 'news', { bot: 'tg' });
  await world.until(slow, 'sent');
  world.telegram.failWith();
  expect(await world.expectFound(item, 'news')).toMatchObject({ messageId: '2' });
});

test('all looks, hosts and restarts together make at most 20 forwards, and not finding it proves nothing', async () => {
  const world = await startChannel();
  await world.addHost({ roles: ['publisher'] });
  const item = await world.send(LOST_REQUEST, 'news');
  world.byHand({ text: 'chatter' }, 50);
  await eventually(async () => {
    await world.later(1000);
    expect(world.forwardCalls().length).toBeGreaterThan(10);
  });
  await world.gateway.stop();
  await world.start(['publisher', 'reconciler']);
  await world.expectResend(item);
  expect(world.forwardCalls()).toHaveLength(20);
  await eventually(() => expect(world.telegram.forwards.filter(({ deleted }) => !deleted)).toEqual([]));
});

test.each([
  ['getChat', { kind: 'server-error' }],
  ['forwardMessage', { kind: 'rate-limit', retryAfterMs: 0 }],
  ['forwardMessage', { kind: 'server-error' }],
])('the resend waits while %s meets %j, and later posts do not', async (failing, fault) => {
  const world = await startChannel();
  await world.sent('before');
  world.telegram.failWith(({ method }) => (method === failing ? fault : undefined));
  const item = await world.until(await world.send(LOST_ANSWER, 'news'), 'unconfirmed');
  await world.reachResend(item);
  await world.until(item, { delayReason: expect.stringContaining('history') });
  await world.sent('next');
  world.telegram.failWith();
  await world.later(MINUTE);
  await world.until(item, 'sent');
  expect(world.copies('news')).toBe(1);
});

test('once the forwards are spent with one unanswered, a person is asked and nothing is resent', async () => {
  const world = await startChannel();
  world.telegram.failWith(({ method }) => (method === 'forwardMessage' ? { kind: 'server-error' } : undefined));
  const item = await world.until(await world.send(LOST_ANSWER, 'news'), 'unconfirmed');
  await eventually(() => expect(world.forwardCalls()).not.toEqual([]));
  await openReadBackRecords(world.store, 'telegram', { itemId: item.id, revision: 1, part: 1 }, 1).add('forwards', 20);
  await world.reachResend(item);
  const left = await world.until(item, { state: 'unconfirmed', delayReason: expect.stringContaining('must look') });
  expect(left.resend ?? left.resendAt).toBeUndefined();
  expect(world.copies('news')).toBe(1);
});

test('a forward is deleted even if the first try fails', async () => {
  const world = await startChannel();
  world.telegram.failNext({ kind: 'server-error' }, 'deleteMessage');
  await world.expectFound(await world.send(LOST_ANSWER, 'news'), 'news');
});

test('an owner who has blocked the bot does not hold up the resend', async () => {
  const world = await startChannel();
  const blocked = { kind: 'error', name: 'bot was blocked by the user' };
  world.telegram.failWith(({ method }) => (method === 'forwardMessage' ? blocked : undefined));
  await world.expectResend(await world.send(LOST_REQUEST, 'news'));
  expect(world.logs.join()).toContain('cannot be read back');
});

test.each([
  ['a supergroup', {}, '-100777'],
  ['a group', {}, '-777'],
  ['a private chat', {}, '777'],
  ['a channel with protected content', { channel: { has_protected_content: true } }, CHAT],
  ['a channel, with no owner', { settings: () => ({ 'channel_filter.telegram.ownerUserId': undefined }) }, CHAT],
])('nothing is forwarded from %s', async (_name, options, target) => {
  const world = await startChannel(options);
  await world.expectResend(await world.send(LOST_REQUEST, 'news', { target }));
  expect(world.forwardCalls()).toEqual([]);
});

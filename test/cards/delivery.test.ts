import { describe, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { formatTime } from '../../shared/time/format.ts';
import { bot, eventually, TELEGRAM_TOKEN } from '../support/world.ts';
import { APPROVE, cardsSettled, notices, PLATFORMS, ROLES, startChats } from './chats.ts';

describe.each(PLATFORMS)('on %s', (platform) => {
  const second = { [`channel_filter.${platform}.approverUserIds`]: platform === 'slack' ? 'U1002' : 1002 };

  test('a card that fails is retried until it arrives', async () => {
    const { world, chat } = await startChats(platform, { roles: ['cards'] });
    for (const kind of ['server-error', 'reset', 'html']) chat.standIn.failNext({ kind });
    await chat.draft();
    await cardsSettled(world);
    expect(chat.cards()).toHaveLength(1);
  });

  test('a card whose sends get no answer comes five times at most, restarts included, and any copy decides', async () => {
    const { world, chat } = await startChats(platform, { roles: ['cards', 'reconciler'] });
    const item = await chat.draft();
    await chat.card();
    await cardsSettled(world);
    chat.standIn.failWith(({ posting }) => (posting ? { kind: 'reset', stored: true } : undefined));
    await world.person.revoke({ id: (await world.approve(item)).id });
    await eventually(async () => {
      world.shift(MINUTE);
      expect(await notices(world)).toContain(`5 sends of the card for ${item.id} got no answer`);
    });
    await world.gateway.stop();
    await world.start(['cards']);
    await chat.draft('sent after the first has been looked at again');
    await chat.card(7);
    const copies = chat.cards().filter((card) => chat.draftOn(card) === 'hello');
    expect(copies).toHaveLength(1 + 5);
    await chat.tap(copies[2], APPROVE);
    await chat.shows(copies[2], /Approved by @owner/);
  });

  test("an outage does not use up a card's sends", async () => {
    const { world, chat } = await startChats(platform, { roles: ['cards'] });
    chat.standIn.failWith(() => ({ kind: 'server-error' }));
    await chat.draft();
    const calls = (name) => chat.standIn.requests.filter(({ method }) => name.test(method));
    await eventually(() => expect(calls(/getMe|auth\.test/).length).toBeGreaterThan(6));
    chat.standIn.failWith();
    await cardsSettled(world);
    expect(chat.cards()).toHaveLength(1);
    expect(calls(/sendMessage|postMessage/)).toHaveLength(2);
  });

  test('an approver who cannot be reached shows in status, holds up nobody, and gets the card later', async () => {
    const { world, chat } = await startChats(platform, { settings: second });
    const name = platform === 'slack' ? 'messages_tab_disabled' : "bot can't initiate conversation with a user";
    chat.standIn.failWith(({ chatId }) => (chatId === String(chat.owner.id) ? { kind: 'error', name } : undefined));
    await chat.draft('one');
    await chat.draft('two');
    await chat.tap(await chat.card(2, chat.second), APPROVE, chat.second);
    await eventually(() => expect(chat.published()).toEqual(['two']));
    await eventually(async () => expect(await notices(world)).toContain(name));
    chat.standIn.failWith();
    await cardsSettled(world);
    expect(chat.cards().map(chat.draftOn)).toEqual(['one']);
    await eventually(async () => expect(await notices(world)).toBe(''));
  });

  test('a card that hangs delays neither the post nor another approver', async () => {
    const { world, chat } = await startChats(platform, { settings: second });
    let release;
    const until = new Promise((resolve) => {
      release = resolve;
    });
    chat.standIn.failWith(({ chatId }) => (chatId === String(chat.owner.id) ? { kind: 'delay', until } : undefined));
    await chat.draft();
    const card = await chat.card(1, chat.second);
    await chat.tap(card, APPROVE, chat.second);
    await chat.shows(card, /Sent/);
    expect(chat.cards()).toEqual([]);
    release();
    await chat.shows(await chat.card(), /Sent/);
    await cardsSettled(world);
    expect(chat.published()).toHaveLength(1);
  });

  test('one undeliverable card does not block the next, and a deleted card is let go', async () => {
    const { world, chat } = await startChats(platform, { roles: ['cards'] });
    chat.standIn.failWith(({ body }) =>
      JSON.stringify(body).includes('poison') ? { kind: 'server-error' } : undefined,
    );
    const poison = await chat.draft('poison');
    const item = await chat.draft('fine');
    expect(chat.draftOn(await chat.card())).toBe('fine');
    chat.standIn.posts.length = 0;
    for (const { id } of [poison, item]) await world.person.decide({ id, decision: 'reject' });
    await cardsSettled(world);
    expect(chat.standIn.requests.filter(({ method }) => method === chat.editMethod)).toHaveLength(1);
  });
});

test('with pacing on, two gateways keep a burst within the chat limit, and a new card passes waiting edits', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  const other = await world.addHost({ roles: ['cards'] });
  const items = [];
  for (let n = 0; n < 8; n++) items.push(await chat.draft(`draft ${n}`));
  await cardsSettled(world);
  for (const host of [world, other]) await host.set({ 'delivery.pacing': true });
  const before = world.telegram.requests.length;
  const calls = () => world.telegram.requests.slice(before).filter(({ chatId }) => chatId === '1001');

  for (const { id } of items) await world.person.decide({ id, decision: 'reject' });
  await chat.draft('new');
  const alreadyMade = calls().length;
  await chat.card(9);
  expect(calls().findIndex(({ posting }) => posting)).toBeLessThanOrEqual(alreadyMade + 1);
  await eventually(() => expect(calls().length).toBeGreaterThanOrEqual(3));
  const times = calls().map(({ time }) => time);
  for (const [index, time] of times.slice(1).entries()) expect(time - times[index]).toBeGreaterThanOrEqual(990);
});

test("with pacing off there is no spacing of ours, and the platform's 429 is still obeyed", async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  world.telegram.failNext({ kind: 'rate-limit', retryAfterMs: 1000 });
  const waiting = await Promise.all(Array.from({ length: 120 }, (_, n) => chat.draft(`draft ${n}`)));
  const draftCards = () => chat.cards().filter(chat.draftOn);
  for (const index of waiting.keys()) {
    await eventually(() => expect(draftCards().length).toBeGreaterThan(index));
    const { id } = waiting[Number(chat.draftOn(draftCards()[index]).split(' ')[1])];
    await world.person.decide({ id, decision: 'reject' });
  }
  const [limited, next] = world.telegram.requests.filter(({ posting }) => posting);
  expect(next.time - limited.time).toBeGreaterThanOrEqual(990);
  await cardsSettled(world);
  expect(draftCards()).toHaveLength(120);
});

test('after a restart, an unconfirmed post is resent ten minutes after its card came, at the time on the card', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['publisher'], settings: { timezone: 'Asia/Tokyo' } });
  chat.failPosts({ kind: 'server-error' });
  const item = await world.until(await world.approved(), 'unconfirmed');
  await world.gateway.stop();
  chat.failPosts();
  world.shift(30 * MINUTE);
  const restartedAt = await world.store.now();
  await world.start(ROLES);
  const card = await chat.card();
  const { resendAt } = await world.until(item, { resendAt: expect.any(Number) });
  expect(resendAt).toBeGreaterThanOrEqual(restartedAt + 10 * MINUTE);
  await chat.shows(card, `it is sent once more at ${formatTime(resendAt, 'Asia/Tokyo')}`);

  world.shift(9 * MINUTE);
  await world.until(await world.approved('elsewhere', { target: '-1002' }), 'sent');
  expect(chat.published()).toEqual([]);
  world.shift(2 * MINUTE);
  await chat.shows(card, /Sent .* possibly twice/);
  expect(chat.published()).toEqual(['hello']);
});

test('a resend that runs out unsent brings a card that asks again', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards', 'reconciler'] });
  const publisher = await world.start(['publisher']);
  chat.failPosts({ kind: 'server-error' });
  await chat.draft();
  await chat.tap(await chat.card(), APPROVE);
  const card = await chat.card(2);
  await publisher.stop();
  await chat.tap(card, '🔁 Resend');
  await chat.shows(card, /Resend approved by @owner — sending…$/);
  await cardsSettled(world);
  world.shift(2 * DAY);
  expect(chat.labels(await chat.card(3))).toEqual([['✅ It arrived', '🔁 Resend', '🗑 Abandon']]);
});

test('a draft whose card bot has been replaced gets its next card from the new one', async () => {
  const settings = ({ telegram }) =>
    bot('telegram.bots.1', 'desk', 'other', { token: '777:desk', apiRoot: telegram.url });
  const { world, chat } = await startChats('telegram', { settings });
  const item = await chat.draft();
  const old = await chat.card();
  await world.set({ 'channel_filter.telegram.cardBot': 'desk' });
  const card = await chat.card(2);
  expect([old.token, card.token]).toEqual([TELEGRAM_TOKEN, '777:desk']);
  await chat.tap(card, APPROVE);
  await world.until(item, 'sent');
  for (const each of [old, card]) await chat.shows(each, /Sent/);
});

test('a first owner, and then a second approver, get cards for the drafts that already wait', async () => {
  const settings = { 'channel_filter.telegram.ownerUserId': undefined };
  const { world, chat } = await startChats('telegram', { settings });
  const item = await chat.draft('waiting');
  await world.set({ 'channel_filter.telegram.ownerUserId': 1001 });
  const card = await chat.card();
  await world.set({ 'channel_filter.telegram.approverUserIds': 1002 });
  expect(chat.draftOn(await chat.card(1, chat.second))).toBe('waiting');
  await world.approve(item);
  await chat.shows(card, /Sent/);
  await cardsSettled(world);
  expect(chat.cards()).toHaveLength(1);
});

test('cards that 0.1.0 left in a lane are sent, and its buttons and open questions still decide', async () => {
  const { world, chat } = await startChats('telegram', { roles: [] });
  const { store } = world;
  const [first, second] = [await chat.draft('first'), await chat.draft('second')];
  await world.person.revoke({ id: (await world.approve(second)).id });
  const [account, chatId, { id, revision }] = ['telegram-123456', '1001', second];
  const record = { account, chatId, messageId: '900', id, revision, round: 2, bot: 'tg', user: chatId };
  await store.read(async (redis) => {
    await redis.del(store.key('cards-owed:tg'));
    await redis.zadd(store.key('cards-fresh:tg:1001'), Date.now() * 1000, first.id);
    await redis.hset(store.key(`cards:${id}`), `${account}:${chatId}:900`, JSON.stringify(record));
    const prompt = { id: first.id, revision: 1, round: 1, action: 'reject-with-reason' };
    await redis.hset(store.key(`card-prompt:${account}:${chatId}:901`), 'prompt', JSON.stringify(prompt));
  });
  await world.start(['cards']);
  await cardsSettled(world);
  expect(chat.cards().map(chat.draftOn)).toEqual(['first']);

  const old = (message_id) => ({ token: TELEGRAM_TOKEN, message: { message_id, chat: { id: 1001 } } });
  expect(await chat.send(chat.owner, old(900), `obx:a:${id}:1`)).toBe('Approved — sending…');
  await chat.answer(chat.owner, old(901), 'off brand');
  await world.until(first, { state: 'rejected', rejectionReason: 'off brand' });
});

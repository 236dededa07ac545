import TelegramServer from 'telegram-test-api';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unavailable } from '../../queues/connection.ts';
import { freePort } from '../support/free-port.ts';
import { bot, eventually, startWorld, TELEGRAM_TOKEN } from '../support/world.ts';
import { APPROVE, notices, ROLES, startChats } from './chats.ts';

const CARDS_ONLY = { roles: ['cards'] };
const isPoll = ({ method }) => method === 'getUpdates';
const polled = ({ telegram }) => eventually(() => expect(telegram.requests.some(isPoll)).toBe(true));
const textOf = async (world, { id }) => (await world.person.show({ id })).revision.text;

function call({ telegram }, method, body) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return fetch(`${telegram.url}/bot${TELEGRAM_TOKEN}/${method}`, request);
}

test('a stray message, a reply to the card or a reply by someone else neither edits nor decides', async () => {
  const settings = { 'channel_filter.telegram.approverUserIds': 1002 };
  const { world, chat } = await startChats('telegram', { ...CARDS_ONLY, settings });
  const item = await chat.draft('as it was');
  const card = await chat.card();
  const question = await chat.question(card, '✏️ Edit');
  const reply = { text: 'mine', reply_to_message: question.message };
  world.telegram.write(TELEGRAM_TOKEN, chat.owner, { text: 'approve' });
  world.telegram.write(TELEGRAM_TOKEN, chat.stranger, reply);
  world.telegram.write(TELEGRAM_TOKEN, chat.owner, { ...reply, chat: { id: -5, type: 'group' } });
  expect(await chat.answer(chat.second, question, 'mine')).toMatch(/^Nothing changed/);
  expect(await chat.answer(chat.owner, card, 'looks good')).toMatch(/^Nothing changed/);
  expect(await chat.answer(chat.owner, question, undefined, { caption: 'a photo' })).toMatch(/only text/);
  expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 1, round: 1 });
  expect(world.telegram.posts.filter(({ chatId }) => chatId === '1003')).toEqual([]);
});

test('a reply whose marks became formatting is refused, and one in a code block is taken as it is', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const item = await chat.draft('as it was');
  const question = await chat.question(await chat.card(), '✏️ Edit');
  const answer = (text, ...entities) => chat.answer(chat.owner, question, text, { entities });
  for (const entity of [
    { type: 'bold', offset: 0, length: 3 },
    { type: 'code', offset: 0, length: 8 },
    { type: 'text_link', offset: 0, length: 3, url: 'https://example.com' },
    { type: 'pre', offset: 0, length: 8, language: 'Very' },
    { type: 'pre', offset: 0, length: 3 },
  ]) {
    expect(await answer('big news', entity)).toMatch(/turned part of that into formatting/);
  }
  expect(await textOf(world, item)).toBe('as it was');
  await answer('**big** news', { type: 'pre', offset: 0, length: 12 });
  expect(await textOf(world, item)).toBe('**big** news');

  const next = await chat.question(await chat.card(2), '✏️ Edit');
  await chat.answer(chat.owner, next, '#news', { entities: [{ type: 'hashtag', offset: 0, length: 5 }] });
  expect(await textOf(world, item)).toBe('#news');
});

test('an edit that the app split in two is refused whole, and a long one that it did not is taken', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const item = await chat.draft('as it was');
  const card = await chat.card();
  const question = await chat.question(card, '✏️ Edit');
  const refusal = chat.answer(chat.owner, question, 'a'.repeat(4000));
  world.telegram.write(TELEGRAM_TOKEN, chat.owner, { text: 'the rest', reply_to_message: question.message });
  expect(await refusal).toMatch(/^Nothing changed/);
  await eventually(() => expect(world.telegram.posts.filter(({ text }) => /^Nothing/.test(text))).toHaveLength(2));
  expect(await textOf(world, item)).toBe('as it was');
  await chat.reply(card, '✏️ Edit', 'b'.repeat(3000));
  expect(await textOf(world, item)).toBe('b'.repeat(3000));
});

test('a tap is confirmed only once its decision is stored', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const item = await chat.draft();
  const card = await chat.card();
  const commit = vi.spyOn(world.store, 'commit').mockRejectedValue(unavailable('Redis is not reachable'));
  const toast = chat.tap(card, APPROVE);
  await eventually(() => expect(commit.mock.calls.length).toBeGreaterThan(1));
  expect(world.telegram.unconfirmed(TELEGRAM_TOKEN)).toHaveLength(1);
  commit.mockRestore();
  expect(await toast).toBe('Approved — sending…');
  await world.until(item, 'approved');
  await eventually(() => expect(world.telegram.unconfirmed(TELEGRAM_TOKEN)).toEqual([]));
});

test('a poison update does not block the next, and a late toast or an inaccessible message loses no decision', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const item = await chat.draft();
  const { token, message } = await chat.card();
  for (const update of [{}, { callback_query: {} }, { message: { from: chat.owner } }, { message: null }]) {
    world.telegram.push(token, update);
  }
  world.telegram.failNext({ kind: 'error', name: 'query is too old' }, 'answerCallbackQuery');
  const inaccessible = { chat: message.chat, message_id: message.message_id, date: 0 };
  world.telegram.tap(chat.owner, { token, message: inaccessible }, `obx:a:${item.id}:1`);
  await world.until(item, 'approved');
});

test('only a bot that carries cards is polled', async () => {
  const settings = ({ telegram }) => ({
    ...bot('telegram.bots.1', 'desk', 'other', { token: '777:desk', apiRoot: telegram.url }),
    'channel_filter.telegram.cardBot': 'desk',
  });
  const world = await startWorld({ roles: ROLES, settings });
  await world.until(await world.approved(), 'sent');
  expect(world.telegram.requests.filter(isPoll)).toEqual([]);
  await world.set({ 'channel_filter.telegram.ownerUserId': 1001 });
  await polled(world);
  await world.until(await world.approved('again'), 'sent');
  expect([...new Set(world.telegram.requests.filter(isPoll).map(({ token }) => token))]).toEqual(['777:desk']);
});

test('one of two gateways polls, and a clean stop hands over with no wait for the lease', async () => {
  const { world, chat } = await startChats('telegram', { ...CARDS_ONLY, windows: { hostLiveMs: 3_600_000 } });
  await polled(world);
  await world.addHost(CARDS_ONLY);
  await chat.draft();
  const card = await chat.card();
  expect(world.telegram.requests.filter(isPoll)).toHaveLength(1);
  await world.gateway.stop();
  expect(await chat.tap(card, APPROVE)).toBe('Approved — sending…');
});

test('when the poller loses the store, it stops polling and another takes over as its lease ends', async () => {
  const { world, chat } = await startChats('telegram', { ...CARDS_ONLY, windows: { hostLiveMs: 1500 } });
  await chat.draft();
  const card = await chat.card();
  await polled(world);
  const other = await world.addHost(CARDS_ONLY);
  for (const method of ['run', 'commit', 'read'])
    vi.spyOn(world.store, method).mockRejectedValue(unavailable('cut off'));
  expect(await chat.tap(card, APPROVE)).toBe('Approved — sending…');
  expect((await other.person.list({ state: 'approved' })).items).toHaveLength(1);
});

test("someone's webhook is left alone, and status says why taps are not heard", async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  await call(world, 'setWebhook', { url: 'https://example.com/hook' });
  await eventually(async () => expect(await notices(world)).toMatch(/has a webhook \(409\)/));
  expect(world.telegram.requests.map(({ method }) => method)).not.toContain('deleteWebhook');
  await call(world, 'deleteWebhook', {});
  await chat.draft();
  await chat.tap(await chat.card(), APPROVE);
  await eventually(async () => expect(await notices(world)).toBe(''));
});

test('another poller shows in status, and is backed off from', async () => {
  const { world } = await startChats('telegram', {
    ...CARDS_ONLY,
    windows: { firstBackoffMs: 60_000, longestBackoffMs: 60_000 },
  });
  await polled(world);
  await call(world, 'getUpdates', {});
  await eventually(async () => expect(await notices(world)).toMatch(/another program polls this bot \(409\)/));
  expect(world.telegram.requests.filter(isPoll)).toHaveLength(2);
});

test('card, tap and post also work against telegram-test-api', async () => {
  const server = new TelegramServer({ host: '127.0.0.1', port: await freePort() });
  await server.start();
  onTestFinished(() => server.stop());
  const settings = { 'telegram.bots.0.apiRoot': server.config.apiURL, 'channel_filter.telegram.ownerUserId': 1001 };
  const world = await startWorld({ roles: ROLES, settings });
  const sent = () => server.storage.botMessages;

  const item = await world.draft('through a third party');
  await eventually(() => expect(sent()).toHaveLength(1));
  const client = server.getClient(TELEGRAM_TOKEN, { userId: 1001, chatId: 1001 });
  await client.sendCallback(
    client.makeCallbackQuery(sent()[0].message.reply_markup.inline_keyboard[0][0].callback_data),
  );
  expect(await world.until(item, 'sent')).toMatchObject({ approvedBy: 'telegram:1001' });
  expect(sent()[1].message.text).toBe('through a third party');
  await eventually(() => expect(sent()[0].message.text).toMatch(/Sent \d\d:\d\d/));
});

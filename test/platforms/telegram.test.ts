import { expect, test } from 'vitest';
import { telegramError } from '../../infra/stand-ins/telegram.ts';
import { telegram } from '../../shared/platforms/telegram.ts';
import { rig, SECRET } from './rig.ts';

const forums = { '-100123': ['42'] };

test('a post goes out with no markup and no preview, to a channel name as given', async () => {
  const { standIn, send } = await rig('telegram');
  expect((await send({ chatId: '@example_news' })).receipt.url).toBe('https://t.me/example_news/2');
  expect(standIn.requests[0].body).toEqual({
    chat_id: '@example_news',
    text: 'v1 is out',
    link_preview_options: { is_disabled: true },
  });
});

test('a private chat has no link', async () => {
  const { send } = await rig('telegram');
  expect((await send({ chatId: '4242' })).receipt).toEqual({ messageId: '1' });
});

test.each([
  ['a\tb', 'a b'],
  ['a\u030a', 'a'],
  ['a\rb\u2028', 'ab'],
  ['a\u200e\u200fb', 'a\u200c\u200fb'],
  ['  indented\n\n', 'indented'],
])('%j is warned of, and its echo is recorded as altered', async (text, seen) => {
  const { standIn, send } = await rig('telegram');
  expect(telegram.warnings(text)).toHaveLength(1);
  expect(await send({ text })).toMatchObject({ kind: 'sent', receipt: { altered: true } });
  expect(standIn.posts[0].text).toBe(seen);
});

test('a post lands in its topic', async () => {
  const { standIn, send, object } = await rig('telegram', { forums });
  expect(await object({ threadId: '42' })).toBeUndefined();
  expect((await send({ threadId: '42' })).receipt.url).toBe('https://t.me/c/123/42/1');
  expect(standIn.posts[0].threadId).toBe('42');
});

test("a post lands in a private chat's topic, though that chat is no forum", async () => {
  const { standIn, send, object } = await rig('telegram', { forums: { 5151: ['77'] } });
  expect(await object({ chatId: '5151', threadId: '77' })).toBeUndefined();
  await send({ chatId: '5151', threadId: '77' });
  expect(standIn.posts).toMatchObject([{ chatId: '5151', threadId: '77' }]);
  expect((await send({ chatId: '5151', threadId: '78' })).kind).toBe('refused');
});

test('a topic in a private chat is refused while the bot has no topics', async () => {
  const { object } = await rig('telegram', { forums });
  expect(await object({ chatId: '5151', threadId: '77' })).toEqual({
    kind: 'refused',
    cause: expect.stringContaining('Threaded Mode'),
  });
});

test('the General topic is reached by naming no topic', async () => {
  const { standIn, send } = await rig('telegram', { forums });
  expect((await send({ threadId: '1' })).kind).toBe('sent');
  expect(standIn.requests[0].body).not.toHaveProperty('message_thread_id');
});

test('a missing topic is refused, with no fallback to the main chat', async () => {
  const { standIn, send } = await rig('telegram', { forums });
  expect((await send({ threadId: '43' })).kind).toBe('refused');
  expect(standIn.posts).toEqual([]);
});

test('a group that stops being a forum meets an objection, since the post would land in the main chat', async () => {
  const changing = { ...forums };
  const { standIn, send, object } = await rig('telegram', { forums: changing });
  expect(await object({ threadId: '42' })).toBeUndefined();
  delete changing['-100123'];
  expect(await object({ threadId: '42' })).toEqual({ kind: 'refused', cause: expect.stringContaining('not a forum') });
  await send({ threadId: '42' });
  expect(standIn.posts[0].threadId).toBeUndefined();
});

test('a forum check that gets no answer holds the post back as not sent', async () => {
  const { standIn, object } = await rig('telegram', { forums });
  standIn.failNext({ kind: 'reset' }, 'getChat');
  expect((await object({ threadId: '42' })).kind).toBe('not_sent');
});

test.each([
  ['chat not found', 'Check the chat id'],
  ['bot was blocked by the user', 'press Start'],
  ["bot can't initiate conversation with a user", 'press Start'],
  ['bot was kicked from the supergroup chat', 'Add the bot'],
  ['need administrator rights in the channel chat', 'administrator'],
  ['user is deactivated', 'gone'],
  ['group chat was upgraded to a supergroup chat', '-100999'],
])('"%s" is refused after one call, with the fix', async (name, fix) => {
  const { standIn, send } = await rig('telegram');
  standIn.failNext({ kind: 'error', name });
  const outcome = await send();
  expect(outcome).toEqual({ kind: 'refused', cause: expect.stringContaining(name) });
  expect(outcome.cause.split(name)[1]).toContain(fix);
  expect(standIn.requests).toHaveLength(1);
});

test.each([
  ['😀'.repeat(4097), 'message is too long'],
  [' \n ', 'text must be non-empty'],
])('text that Telegram cannot take is refused (%#)', async (text, why) => {
  const { send } = await rig('telegram');
  expect(await send({ text })).toEqual({ kind: 'refused', cause: expect.stringContaining(why) });
});

test('"Logged out" is unknown, since it also answers sends in flight', async () => {
  const { standIn, send } = await rig('telegram');
  standIn.failNext({ kind: 'error', name: 'Logged out', stored: true });
  expect((await send()).kind).toBe('unknown');
});

test('a description that quotes the path loses the token', async () => {
  const { standIn, send } = await rig('telegram');
  standIn.methods.sendMessage = ({ token }) => telegramError(502, `No upstream for /bot${token}/sendMessage`);
  const { cause } = await send();
  expect(cause).toContain('No upstream');
  expect(cause).not.toContain(SECRET);
});

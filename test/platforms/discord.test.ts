import { expect, test } from 'vitest';
import { rig } from './rig.ts';

const CHANNEL = '100000000000000001';
const THREAD = '200000000000000001';
const threads = { [THREAD]: CHANNEL };

test('@everyone stays in the text and pings nobody', async () => {
  const { standIn, send } = await rig('discord');
  await send({ text: 'thanks @everyone' });
  expect(standIn.posts).toMatchObject([{ text: 'thanks @everyone', message: { mention_everyone: false } }]);
  expect(standIn.requests[0].body).toMatchObject({ allowed_mentions: { parse: [] }, flags: 4 });
});

test.each([true, false])('replaying an unknown send leaves one post (stored the first time: %s)', async (stored) => {
  const { standIn, send } = await rig('discord');
  standIn.failNext({ kind: 'reset', stored });
  expect((await send()).kind).toBe('unknown');
  const replay = await send();
  expect(standIn.posts).toHaveLength(1);
  expect(replay).toEqual({ kind: 'sent', receipt: { messageId: standIn.posts[0].messageId } });
});

test('a replay of a post that was deleted meanwhile counts as sent, and does not bring it back', async () => {
  const { standIn, send } = await rig('discord');
  await send();
  standIn.posts.pop();
  expect((await send()).kind).toBe('sent');
  expect(standIn.posts).toEqual([]);
});

test('a notice, each revision and each part has a nonce of its own', async () => {
  const { standIn, send } = await rig('discord');
  const refs = [
    {},
    { itemId: 'ntc_9f3c1a4b7d2e5081' },
    { revision: 1, part: 11 },
    { revision: 11, part: 1 },
    { revision: 123456, part: 33 },
  ];
  for (const ref of refs) await send(ref);
  expect(standIn.posts).toHaveLength(refs.length);
});

test('a post lands in its thread, which is checked once', async () => {
  const { standIn, send, object } = await rig('discord', { threads });
  expect(await object({ threadId: THREAD })).toBeUndefined();
  expect(await object({ threadId: THREAD })).toBeUndefined();
  const { messageId, url } = (await send({ threadId: THREAD })).receipt;
  expect(url).toBe(`https://discord.com/channels/900000000000000001/${THREAD}/${messageId}`);
  expect(standIn.posts).toMatchObject([{ chatId: CHANNEL, threadId: THREAD }]);
  expect(standIn.requests.map(({ method }) => method)).toEqual(['getChannel', 'createMessage']);
});

test('a thread id cannot carry a post to a channel other than the target', async () => {
  const { object, chats } = await rig('discord', { threads });
  await object({ threadId: THREAD });
  expect((await object({ chatId: chats[1], threadId: THREAD })).kind).toBe('refused');
  expect((await object({ threadId: chats[1] })).kind).toBe('refused');
});

test.each(['html', 'server-error'])('a thread check that meets %s holds the post back as not sent', async (kind) => {
  const { standIn, object } = await rig('discord', { threads });
  standIn.failNext({ kind }, 'getChannel');
  expect((await object({ threadId: THREAD })).kind).toBe('not_sent');
});

test.each([
  ['50001', 'refused'],
  ['50013', 'refused'],
  ['50083', 'refused'],
  ['200000', 'refused'],
  ...['0', '10004', '20009', '40002', '40004', '40333', '50009', '50024', '200001'].map((code) => [code, 'refused']),
  ['20029', 'not_sent'],
  ['40062', 'not_sent'],
  ['130000', 'unknown'],
  ['20016', 'not_sent'],
  ['20028', 'not_sent'],
  ['999999', 'unknown'],
])('error %s is %s', async (name, kind) => {
  const { standIn, send } = await rig('discord');
  standIn.failNext({ kind: 'error', name });
  expect((await send()).kind).toBe(kind);
});

test("a 403 without Discord's own code is unknown", async () => {
  const { standIn, send } = await rig('discord');
  standIn.methods.createMessage = () => ({ status: 403, json: { message: 'Blocked by policy' } });
  expect((await send()).kind).toBe('unknown');
});

test('over-long text is refused, and trimmed text is recorded as altered', async () => {
  const { send } = await rig('discord');
  expect((await send({ text: 'a'.repeat(2001) })).kind).toBe('refused');
  expect((await send({ text: ' padded ' })).receipt.altered).toBe(true);
});

test('a bucket that Discord says is empty is not tried', async () => {
  const { standIn, send } = await rig('discord');
  const headers = { 'x-ratelimit-limit': '5', 'x-ratelimit-remaining': '0', 'x-ratelimit-reset-after': '20' };
  standIn.methods.createMessage = () => ({ status: 200, json: { id: '1' }, headers });
  await send();
  expect(await send({ part: 2 })).toMatchObject({ kind: 'not_sent', retryAfterMs: expect.any(Number) });
  expect(standIn.requests).toHaveLength(1);
});

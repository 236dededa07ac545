import { expect, test } from 'vitest';
import { QUEUES } from '../../queues/jobs.ts';
import { TWO_PARTS } from '../support/by-hand.ts';
import { CHAT, eventually, SLACK_CHANNEL, startWorld, TELEGRAM_TOKEN } from '../support/world.ts';

const toSlack = { platform: 'slack', target: SLACK_CHANNEL };
const calls = (standIn) => standIn.requests.filter((request) => request.posting);
const texts = (standIn) => standIn.posts.map((post) => post.request.body.text);

test('an approved draft is posted once, by its bot, as it was written', async () => {
  const world = await startWorld();
  const text = 'Launch 🚀 café <b>&</b> *now*';
  const sent = await world.until(await world.approved(text, { target: '@example_news' }), 'sent');
  expect(world.telegram.posts).toMatchObject([{ token: TELEGRAM_TOKEN, chatId: '@example_news', text }]);
  expect(sent.receipt.messageId).toBe(world.telegram.posts[0].messageId);
});

test('of two drafts, only the approved one is posted', async () => {
  const world = await startWorld();
  const [x, y] = [await world.draft('X'), await world.draft('Y')];
  await world.approve(y);
  await world.person.decide({ id: x.id, decision: 'reject' });
  await world.until(y, 'sent');
  expect(texts(world.telegram)).toEqual(['Y']);
});

test('posts to one chat go in approval order, across two hosts and a 429', async () => {
  const world = await startWorld();
  await world.addHost();
  const drafts = [];
  for (let n = 0; n < 20; n++) drafts.unshift(await world.draft(`post ${19 - n}`));
  world.telegram.failNext({ kind: 'rate-limit', retryAfterMs: 1000 });
  for (const draft of drafts) await world.approve(draft);
  await world.telegram.waitForPosts(20);
  expect(texts(world.telegram)).toEqual(drafts.map((_, n) => `post ${n}`));
  const [limited, again] = calls(world.telegram);
  expect(again.time - limited.time).toBeGreaterThanOrEqual(990);
});

test('a hanging chat and a throttled chat hold up no other', async () => {
  const world = await startWorld();
  let answer;
  const until = new Promise((resolve) => (answer = resolve));
  world.telegram.failWith(
    ({ chatId }) => ({ 1: { kind: 'delay', until }, 2: { kind: 'rate-limit', retryAfterMs: 60_000 } })[chatId],
  );
  const hanging = await world.approved('a', { target: '1' });
  const throttled = await world.approved('b', { target: '2' });
  await world.until(await world.approved('c', { target: '3' }), 'sent');
  await world.until(hanging, 'sending');
  await world.until(throttled, { state: 'approved', delayReason: expect.any(String) });
  answer();
});

test('paced posts stay within the limits of a chat and of a bot', async () => {
  const world = await startWorld({ settings: { 'delivery.pacing': true }, standIns: { rateLimits: true } });
  const targets = [CHAT, CHAT, CHAT, ...Array.from({ length: 45 }, (_, n) => String(100 + n))];
  await Promise.all(targets.map((target, n) => world.approved(`post ${n}`, { target })));
  await world.telegram.waitForPosts(targets.length);
  const [first, second, third] = calls(world.telegram).filter((call) => call.chatId === CHAT);
  expect(Math.min(second.time - first.time, third.time - second.time)).toBeGreaterThanOrEqual(990);
  const times = calls(world.telegram).map((call) => call.time);
  expect(times.at(-1) - times[0]).toBeGreaterThanOrEqual(1400);
});

test('a permanent refusal is one call; later items go on, and a retry is a fresh approval', async () => {
  const world = await startWorld();
  world.telegram.failNext({ kind: 'error' });
  const failed = await world.until(await world.approved('first'), 'failed');
  expect(failed.failureReason).toContain('chat not found');
  await world.gateway.stop();
  await world.start();
  await world.until(await world.approved('second'), 'sent');
  expect(calls(world.telegram)).toHaveLength(2);
  await world.person.retry({ id: failed.id });
  await world.until(failed, 'sent');
  expect(texts(world.telegram)).toEqual(['second', 'first']);
});

test('a refused connection is retried by itself, and its attempts share one row of the ledger', async () => {
  const world = await startWorld({ roles: [] });
  await world.telegram.stopListening();
  await world.start();
  const item = await world.approved();
  await eventually(async () =>
    expect((await world.person.show({ id: item.id })).attempts[0]?.tries).toBeGreaterThan(2),
  );
  await world.telegram.resumeListening();
  await world.until(item, 'sent');
  expect((await world.person.show({ id: item.id })).attempts).toHaveLength(1);
  expect(world.telegram.posts).toHaveLength(1);
});

test('a bad token shows in the status, and a rotated one is picked up without a new approval', async () => {
  const world = await startWorld();
  world.telegram.failWith(({ token }) => (token === TELEGRAM_TOKEN ? { kind: 'bad-token' } : undefined));
  const item = await world.approved();
  await eventually(async () =>
    expect((await world.person.status({})).hosts[0].notices).toMatchObject([{ botKey: 'tg' }]),
  );
  await world.set({ 'telegram.bots.0.token': '123456:rotated' });
  await world.until(item, 'sent');
  expect(world.telegram.posts).toMatchObject([{ token: '123456:rotated' }]);
  await eventually(async () => expect((await world.person.status({})).hosts[0].notices).toEqual([]));
});

test('long text goes as parts that add up to it, and a retry resumes at the part that failed', async () => {
  const world = await startWorld();
  const text = 'word & '.repeat(1000);
  world.slack.failWith(({ posting }) => (posting && world.slack.posts.length === 1 ? { kind: 'error' } : undefined));
  const failed = await world.until(await world.approved(text, toSlack), 'failed');
  expect(failed).toMatchObject({ parts: 3, partsSent: 1 });
  expect(failed.expiresAt).toBeUndefined();
  world.slack.failWith();
  await world.person.retry({ id: failed.id });
  await world.until(failed, 'sent');
  expect(texts(world.slack).join('')).toBe(text.replaceAll('&', '&amp;'));
});

test("another post never comes between one post's parts", async () => {
  const world = await startWorld({ roles: [] });
  await world.approved(TWO_PARTS);
  await world.approved('next');
  await world.start();
  await world.telegram.waitForPosts(3);
  expect(texts(world.telegram).map((text) => text[0])).toEqual(['a', 'b', 'n']);
});

test('text that was changed in the store is not posted', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.approved();
  await world.store.read((redis) => redis.set(world.store.key(`text:${item.id}:1`), '[0,"","swapped"]'));
  await world.start();
  expect((await world.until(item, 'failed')).failureReason).toContain('hash');
  expect(calls(world.telegram)).toEqual([]);
});

test('a lost job is added again, and a spurious one publishes nothing', async () => {
  const world = await startWorld({ roles: [] });
  await world.draft('never approved');
  const item = await world.approved('approved');
  const queue = await world.store.jobs.queue(QUEUES.publish('tg'));
  await eventually(async () => expect(await queue.count()).toBe(1));
  await queue.obliterate();
  await world.start();
  await world.until(item, 'sent');
  await queue.add('by hand', { kind: 'lane', bot: 'tg', subject: CHAT });
  await eventually(async () =>
    expect(await queue.getJobCounts('waiting', 'active')).toMatchObject({ waiting: 0, active: 0 }),
  );
  expect(texts(world.telegram)).toEqual(['approved']);
  expect(await world.store.read((redis) => redis.zrange(world.store.key('pending'), 0, '-1'))).toEqual([]);
});

test('a host without the token knows the bot and leaves its posts to the host that holds it', async () => {
  const world = await startWorld({ settings: { 'telegram.bots.0.token': undefined } });
  const item = await world.approved();
  expect((await world.person.status({})).bots).toContainEqual({
    key: 'tg',
    platform: 'telegram',
    hosts: [],
    backlog: 1,
  });
  await world.addHost({ settings: { 'telegram.bots.0.token': TELEGRAM_TOKEN }, roles: ['publisher'] });
  await world.until(item, 'sent');
});

test('no log line, audit row or job holds the text, and nothing in Redis holds a token', async () => {
  const world = await startWorld();
  for (const kind of ['reset', 'html', 'error', 'bad-token']) world.telegram.failNext({ kind });
  const items = [];
  for (let n = 0; n < 4; n++) items.push(await world.approved(`confidential ${n}`));
  await world.until(items[3], 'sent');
  const stored = await world.store.read(async (redis) => {
    const read = {
      string: (key) => redis.get(key),
      hash: (key) => redis.hgetall(key),
      stream: (key) => redis.xrange(key, '-', '+'),
    };
    const keys = await redis.keys(`${world.store.root}*`);
    return Promise.all(keys.map(async (key) => [key, await read[await redis.type(key)]?.(key)]));
  });
  expect(JSON.stringify([world.logs, stored])).not.toContain('test-token');
  expect(JSON.stringify([world.logs, stored.filter(([key]) => !key.includes(':text:'))])).not.toContain('confidential');
  expect(world.logs.join()).toContain(items[0].id);
});

import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { CLAUSES } from './contract.ts';
import { never, rig, SECRET } from './rig.ts';

function expectSafe(outcome) {
  expect(outcome.cause).toMatch(/\w+ \w+/);
  expect(JSON.stringify(outcome)).not.toContain(SECRET);
  expect(JSON.stringify(outcome)).not.toContain('v1 is out');
}

describe.each(PLATFORMS)('%s', (platform) => {
  test.each(CLAUSES)('%s', async (_, clause) => {
    const { standIn, chats, ...calls } = await rig(platform);
    const posts = await clause(calls);
    expect(standIn.posts).toMatchObject(posts.map((post) => ({ ...post, chatId: chats[0] })));
    expect(standIn.requests).toHaveLength(posts.length);
  });

  test.each([
    ['rate-limit', { kind: 'not_sent' }],
    ['bad-token', { kind: 'not_sent', badToken: true }],
    ['error', { kind: 'refused' }],
  ])('%s is a definite answer after one request, and the next send works', async (kind, expected) => {
    const { standIn, send } = await rig(platform);
    standIn.failNext({ kind });
    const outcome = await send();
    expect(outcome).toMatchObject(expected);
    expect(outcome.badToken).toBe(expected.badToken);
    expectSafe(outcome);
    expect([standIn.requests.length, standIn.posts.length]).toEqual([1, 0]);
    expect((await send()).kind).toBe('sent');
  });

  test.each(['server-error', 'reset', 'html', 'redirect'])('%s is unknown, and is not repeated', async (kind) => {
    const { standIn, send } = await rig(platform);
    for (const stored of [false, true]) {
      standIn.failNext({ kind, stored });
      const outcome = await send();
      expect(outcome.kind).toBe('unknown');
      expectSafe(outcome);
    }
    expect([standIn.requests.length, standIn.posts.length]).toEqual([2, 1]);
  });

  test('a reset on a kept-alive connection is unknown, and is not repeated', async () => {
    const { standIn, send } = await rig(platform);
    await send();
    standIn.failNext({ kind: 'reset', stored: true });
    expect((await send({ part: 2 })).kind).toBe('unknown');
    expect(standIn.requests).toHaveLength(2);
  });

  test.each(['silence', 'cut-body'])('%s after storing is unknown by the time the signal aborts', async (kind) => {
    const { standIn, send } = await rig(platform);
    const deadline = new AbortController();
    standIn.failNext({ kind, stored: true });
    standIn.onPost(() => setTimeout(() => deadline.abort(), 50));
    const outcome = await send({}, deadline.signal);
    expect(outcome.kind).toBe('unknown');
    expectSafe(outcome);
    expect([standIn.requests.length, standIn.posts.length]).toEqual([1, 1]);
  });

  test('a refused connection is not sent, and the next attempt posts once', async () => {
    const { standIn, send } = await rig(platform);
    await standIn.stopListening();
    const outcome = await send();
    expect(outcome).toEqual({ kind: 'not_sent', cause: expect.stringContaining('ECONNREFUSED') });
    expectSafe(outcome);
    await standIn.resumeListening();
    expect((await send()).kind).toBe('sent');
    expect(standIn.requests).toHaveLength(1);
  });

  test('many stalled sends do not hold up another chat', async () => {
    const { standIn, send, chats } = await rig(platform);
    const others = Array.from({ length: 110 }, (_, n) => chats[0].replace(/^ops|\w{3}$/, String(500 + n)));
    let release = () => {};
    const until = new Promise<void>((resolve) => {
      release = resolve;
    });
    standIn.failWith(({ chatId }) => (chatId === chats[1] ? undefined : { kind: 'delay', until, stored: true }));
    const stalled = others.map((chatId, n) => send({ chatId, part: n + 2 }));
    await standIn.waitForPosts(others.length);
    expect((await send({ chatId: chats[1] })).kind).toBe('sent');
    release();
    expect((await Promise.all(stalled)).map(({ kind }) => kind)).toEqual(others.map(() => 'sent'));
  });

  test('identify names the bot without posting', async () => {
    const { standIn, adapter } = await rig(platform);
    expect((await adapter.identify(never())).handle).toMatch(/stand.in|555|news@example\.com/);
    expect(standIn.posts).toEqual([]);
  });

  test('identify fails with an error that holds no token', async () => {
    const { standIn, adapter } = await rig(platform);
    await standIn.stopListening();
    const error = await adapter.identify(never()).catch((thrown) => thrown);
    expect(error.message).toContain('ECONNREFUSED');
    expect(inspect(error, { depth: 10 })).not.toContain(SECRET);
  });
});

describe.each(['telegram', 'slack', 'discord', 'whatsapp'])('%s over HTTP', (platform) => {
  test('sends in a row reuse their connections', async () => {
    const { standIn, send } = await rig(platform);
    let connections = 0;
    standIn.server.on('connection', () => connections++);
    for (let part = 1; part <= 10; part++) await send({ part });
    expect(standIn.posts).toHaveLength(10);
    expect(connections).toBeLessThanOrEqual(2);
  });

  test.each([null, {}, { ok: true }, { ok: true, result: {} }])('a 200 with %j is unknown', async (json) => {
    const { standIn, send } = await rig(platform);
    for (const method of Object.keys(standIn.methods)) standIn.methods[method] = () => ({ status: 200, json });
    expect((await send()).kind).toBe('unknown');
  });

  test.each(['v1 is out\n', '\nv1\r\nis out \n\n'])('losing the unseen ends of %j is no alteration', async (text) => {
    const { send } = await rig(platform);
    expect((await send({ text })).receipt).not.toHaveProperty('altered');
  });

  test("no timer of the library's own ends a call", async () => {
    const { standIn, send } = await rig(platform);
    let answer = () => {};
    const until = new Promise<void>((resolve) => {
      answer = resolve;
    });
    standIn.failNext({ kind: 'delay', until, stored: true });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const outcome = send();
    await standIn.waitForPosts(1);
    vi.advanceTimersByTime(120_000);
    answer();
    expect((await outcome).kind).toBe('sent');
  });

  test('identify reports a bad token', async () => {
    const { standIn, adapter } = await rig(platform);
    standIn.failWith(() => ({ kind: 'bad-token' }));
    await expect(adapter.identify(never())).rejects.toThrow("refused this bot's credentials");
  });

  test('a flood into one chat is throttled, and what is throttled is not posted', async () => {
    const { standIn, send } = await rig(platform, { rateLimits: true });
    const outcomes = await Promise.all(Array.from({ length: 40 }, (_, n) => send({ part: n + 1 })));
    const kinds = outcomes.map(({ kind }) => kind);
    expect(new Set(kinds)).toEqual(new Set(['sent', 'not_sent']));
    expect(standIn.posts).toHaveLength(kinds.filter((kind) => kind === 'sent').length);
  });
});

test.each(['telegram', 'slack', 'discord'])("%s's own delay is passed on in milliseconds", async (platform) => {
  const { standIn, send } = await rig(platform);
  standIn.failNext({ kind: 'rate-limit', retryAfterMs: 7000 });
  // Discord's library adds a margin of 50 ms.
  expect((await send()).retryAfterMs).toBe(platform === 'discord' ? 7050 : 7000);
});

import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { QUIET_MS, TYPING_FACTOR } from '../../shared/typing-guard.ts';
import { triage } from '../../surfaces/cli/review/triage.ts';
import { httpApi } from '../../surfaces/client/http-api.ts';
import { REFUSED, startIdleWorld } from '../support/by-hand.ts';
import { CHAT, eventually, GATED, startWorld } from '../support/world.ts';

const STILL_MS = 20;

/** A person at a terminal. */
function sit(api, scope = {}, stillMs = STILL_MS) {
  const input = Object.assign(new PassThrough(), { setRawMode: (raw) => Object.assign(input, { raw }) });
  const output = new PassThrough().setEncoding('utf8');
  let [screen, read] = ['', 0];
  output.on('data', (text) => {
    screen += text;
  });
  const done = triage(api, { input, output, stillMs }, scope);
  onTestFinished(() => void input.end());

  /** What was printed up to the next `text`. */
  async function sees(text) {
    await eventually(() => expect(screen.slice(read)).toContain(text));
    const from = read;
    read = screen.indexOf(text, read) + text.length;
    return screen.slice(from, read);
  }
  /** Timers fire in order, so the keyboard's own have fired by the end of these. */
  async function press(keys) {
    await sleep(stillMs * TYPING_FACTOR + 1);
    await sleep(20);
    input.write(keys);
  }
  /** Reads the next item, presses the key, and answers the question that follows. */
  async function decide(key, question, answer) {
    const page = await sees('[q] quit');
    await press(key);
    if (question) {
      await sees(question);
      input.write(`${answer}\r`);
    }
    return page;
  }
  return { input, done, sees, press, decide };
}

test('waiting items come oldest first, and each key makes its decision, over HTTP', async () => {
  const world = await startWorld({ roles: ['api'] });
  const items = [];
  for (const text of ['a\x1b[2J', 'b', 'c', 'd', 'e', 'f']) items.push(await world.draft(text));
  const { decide, done, input } = sit(httpApi({ url: world.url, key: await world.key('approver') }));
  const first = await decide('a');
  expect(first).toContain('│ a<U+001B>[2J');
  expect(first).toContain(
    '[a] approve  [e] edit  [l] send later  [c] request a change  [h] hold  [r] reject  [s] skip',
  );
  await decide('r', 'Reason', 'off brand');
  await decide('h', 'wait for', 'legal');
  await decide('c', 'change?', 'shorter');
  await decide('s');
  await decide('q');
  expect(await done).toEqual({ approved: 1, rejected: 1, held: 1, returned: 1, skipped: 1 });
  expect(await Promise.all(items.map(world.item))).toMatchObject([
    { state: 'approved', approvedBy: 'key:approver-1' },
    { state: 'rejected', rejectionReason: 'off brand' },
    { hold: { reason: 'legal' } },
    { changeRequest: 'shorter' },
    { state: 'awaiting_approval' },
    { state: 'awaiting_approval' },
  ]);
  expect(input.raw).toBe(false);
});

test('failed and unconfirmed items come first, with their own actions', async () => {
  const world = await startWorld({ roles: ['publisher'] });
  const waiting = await world.draft('waiting');
  const items = [];
  for (const [index, kind] of ['error', 'server-error', 'server-error', 'server-error'].entries()) {
    world.telegram.failNext({ kind });
    items.push(await world.until(await world.approved(`post ${index}`), index ? 'unconfirmed' : 'failed'));
  }
  const { decide, done } = sit(world.person);
  await decide('t');
  await decide('i', 'It arrived?', 'y');
  await decide('n', 'twice', 'y');
  await decide('b', 'Abandon?', '');
  expect(await decide('b', 'Abandon?', 'y')).toContain('Nothing was changed.');
  expect(await decide('s')).toContain(waiting.id);
  await done;
  await Promise.all(items.map((item, index) => world.until(item, index < 3 ? 'sent' : 'abandoned')));
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['post 0', 'post 2']);
});

test('with --all an approval can be revoked, and the ladder offers Always allow', async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
  const world = await startWorld({ roles: [], files });
  const approved = await world.approved('one');
  await world.draft('two');
  const { decide, done } = sit(world.person, { all: true });
  await decide('w', `posts to telegram:${CHAT} with no approval`, 'y');
  await decide('v');
  await done;
  expect((await world.person.trust({})).scopes).toHaveLength(1);
  expect((await world.item(approved)).state).toBe('awaiting_approval');
});

test('an edit approves nothing, and its revision is shown before it can be approved', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft('tpyo');
  vi.stubEnv('VISUAL', 'echo typo >');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { decide, done } = sit(world.person);
  await decide('e');
  expect(await decide('a')).toContain('│ typo');
  await done;
  expect(await world.item(item)).toMatchObject({ state: 'approved', approvedRevision: 2 });
});

test.each([
  ['edited', (world, { id }) => world.person.edit({ id, body: 'swapped' }), '│ swapped'],
  ['held', (world, { id }) => world.person.decide({ id, decision: 'hold', reason: 'legal' }), 'legal'],
])('an item %s by someone else while on screen is shown again, not approved', async (_, change, news) => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft();
  const { sees, press, decide, done } = sit(world.person);
  await sees('[q] quit');
  await change(world, item);
  await press('a');
  const again = await decide('q');
  expect(again).toContain(news);
  expect(again).toContain('Not approved: ');
  expect(await done).toEqual({});
  expect((await world.item(item)).state).toBe('awaiting_approval');
});

test('keys typed before an item appears, or just after, decide nothing', async () => {
  const world = await startWorld({ roles: [] });
  await world.draft();
  const { input, sees, done } = sit(world.person, {}, 60_000);
  input.write('a');
  await sees('[q] quit');
  input.write('a');
  await sees('Ignored');
  input.write('\x03');
  expect(await done).toEqual({});
});

test('a paste decides nothing, whole or in pieces, and what follows a pasted reason is dropped', async () => {
  const world = await startWorld({ roles: [] });
  for (const text of ['one', 'two']) await world.draft(text);
  const { sees, press, input, decide, done } = sit(world.person);
  await sees('[q] quit');
  for (const keys of ['aaa', '\x1b[200~a\x1b[201~', '\x1b[200~', 'a', '\x1b[201~', '\x1ba', 'A', 'r'])
    await press(keys);
  await sees('Reason');
  input.write('no\ra\ra');
  await decide('q');
  expect(await done).toEqual({ rejected: 1 });
});

test('approving a held draft first says who held it and why', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft();
  await world.person.decide({ id: item.id, decision: 'hold', reason: 'check the claim', owner: 'legal' });
  const { decide, done } = sit(world.person);
  const question = 'Held by ops for legal: “check the claim”. Approve? [y/N]';
  await decide('a', question, '');
  expect(await decide('a', question, 'y')).toContain('Nothing was changed.');
  expect(await done).toEqual({ approved: 1 });
});

test('no typed word decides anything, whatever its first letter', async () => {
  const letters = fc.constantFrom(...'aaattvvjkpmxyz');
  const gapMs = fc.integer({ min: 0, max: QUIET_MS - 1 });
  const words = fc.array(fc.tuple(letters, gapMs), { minLength: 2, maxLength: 8 });
  const world = await startIdleWorld();
  const items = [await world.draft('waiting'), await world.attempt(await world.approved('failed'), REFUSED)];
  items.push(await world.approved('approved'));
  const decided = vi.fn(world.person.decide);
  const { sees, input, done } = sit(
    { ...world.person, decide: decided, retry: decided, revoke: decided },
    { all: true },
    QUIET_MS,
  );

  for (const _ of items) {
    await sees('[q] quit');
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const typeWord = async (word) => {
      await vi.advanceTimersByTimeAsync(10 * QUIET_MS);
      for (const [letter, gap] of word) {
        input.write(letter);
        await vi.advanceTimersByTimeAsync(gap);
      }
      await vi.advanceTimersByTimeAsync(10 * QUIET_MS);
      expect(decided).not.toHaveBeenCalled();
    };
    await fc.assert(fc.asyncProperty(words, typeWord), { seed: 12, numRuns: 300, endOnFailure: true });
    vi.useRealTimers();
    input.write('s');
  }
  expect(await done).toEqual({ skipped: 3 });
});

test('without a terminal it refuses, and names the commands for scripts', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft();
  const { code, stderr } = await world.ethos(['outbox', 'review'], { input: 'a' });
  expect([code, stderr]).toEqual([1, expect.stringContaining('needs a terminal')]);
  expect((await world.item(item)).state).toBe('awaiting_approval');
});

test('one key makes a draft that looks like Markdown a formatted revision, which still waits', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft('## News\n\n**v1** is out');
  const { decide } = sit(world.person);
  expect(await decide('f')).toMatch(/looks like Markdown.*│ ## News.*\[f\] apply formatting/s);
  const formatted = await decide('q');
  expect(formatted).toContain('│ \x1b[1mv1\x1b[0m is out');
  expect(formatted).not.toContain('[f]');
  expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 2, format: 'markdown' });
});

test('a group is one entry: all get a time, some are left out, and a late approval asks first', async () => {
  const world = await startIdleWorld();
  const { items } = await world.agent.propose({ to: ['telegram:1', 'telegram:2', 'telegram:3'], body: 'hello' });
  await world.draft('late', { sendAt: Date.now() - 1000 });
  const { decide, done, sees } = sit(world.person);

  expect(await decide('l', 'When?', 'in 5 hours')).toContain('1 of 2: one draft for 3 destinations');
  expect(await decide('x', 'Leave out which?', '2')).toContain('send at:');
  expect(await decide('a')).toContain('one draft for 2 destinations');
  await decide('a', 'which has passed', 'y');
  expect(await decide('s')).toContain(items[1].id);
  await sees('Nothing more needs you.');
  expect(await done).toEqual({ 'given a time': 3, approved: 3, skipped: 1 });
  expect((await Promise.all(items.map(world.item))).map(({ scheduled }) => scheduled)).toEqual([true, undefined, true]);
});

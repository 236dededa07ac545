import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { apiFor } from '../../queues/api.ts';
import { approversOn } from '../../shared/approvers.ts';
import { watchConfig } from '../../shared/config/watch-config.ts';
import { WINDOWS } from '../../shared/limits.ts';
import { startGateway } from '../../surfaces/gateway/gateway.ts';
import { openOutbox } from '../../surfaces/gateway/open-outbox.ts';
import { writeFiles } from '../support/scratch-folder.ts';
import { bot, CHAT, eventually, GATED, startWorld, UNGATED } from '../support/world.ts';
import { entry, stateDirWith, WRITER } from './state-dir.ts';

/** Longer than any test, so that a change never settles. */
const NEVER = { configSettleMs: 600_000 };
const BOTH = `${GATED}outbound_policy.channels: slack telegram\n`;
const HALF = `${GATED}outbound_policy.channels: slack`;
const WAITING = { state: 'approved', delayReason: expect.stringContaining('has just changed') };
const hello = { platform: 'telegram', target: CHAT, body: 'hello' };

async function startSettledWorld(options = {}) {
  const world = await startWorld({ ...options, windows: { directWaitMs: 10, ...NEVER, ...options.windows } });
  expect(world.outbox.config.current().settling).toBeUndefined();
  return world;
}

/** A new process on the world's files, just after these were saved. */
async function restartAfterSaving(world, files, roles = ['publisher']) {
  await world.gateway?.stop();
  writeFiles(world.stateDir, files);
  const outbox = await openOutbox(world.env, { windows: world.store.windows });
  const gateway = await startGateway(outbox, pino({ level: 'silent' }), roles, {});
  onTestFinished(async () => {
    await gateway.stop();
    await outbox.close();
  });
  return apiFor(outbox, { name: 'key:agent', role: 'agent', personalities: ['writer'] });
}

test.each([
  ['messaging.json is missing', 'messaging.json', undefined, '{"writer":["*"]}'],
  ["the personality's file is empty", WRITER, '', BOTH],
  ['its list of channels is cut short', WRITER, HALF, BOTH],
])('while %s, an approved post waits, and it goes out once the file is whole', async (_, file, half, whole) => {
  const world = await startSettledWorld({ roles: [], files: { [WRITER]: BOTH } });
  const item = await world.approved();
  await world.write(file, half);
  await world.start();
  await world.until(item, WAITING);
  expect(world.telegram.posts).toEqual([]);
  await world.write(file, whole);
  await world.until(item, 'sent');
});

test.each([HALF, '', UNGATED])('a policy that has just become %j still gates', async (text) => {
  const world = await startSettledWorld({ files: { [WRITER]: BOTH } });
  await world.write(WRITER, text);
  expect((await world.agent.check(hello)).action).toBe('queue');
  expect((await world.draft()).state).toBe('awaiting_approval');
  await world.gateway.stop();
  const emptied = await world.addHost({ roles: [], files: { [WRITER]: '' } });
  expect((await emptied.agent.check(hello)).action).toBe('queue');
});

test('a new gate counts at once', async () => {
  const world = await startSettledWorld({ files: { [WRITER]: UNGATED } });
  await world.write(WRITER, GATED);
  expect((await world.draft()).state).toBe('awaiting_approval');
});

test('once the files have stood still, a removed target fails its post and an open gate is open', async () => {
  const world = await startSettledWorld({ roles: [], windows: { configSettleMs: 300 } });
  const item = await world.approved('first', { target: '-100999' });
  await world.write('messaging.json', `{"writer":["telegram:${CHAT}"]}`);
  await world.write(WRITER, UNGATED);
  await world.start();
  await world.until(item, 'failed');
  await eventually(async () => expect((await world.agent.check(hello)).action).toBe('direct'));
});

test('an approval given just after a real change of policy is not voided by it', async () => {
  const world = await startSettledWorld({ windows: { configSettleMs: 1000 } });
  const item = await world.draft();
  await world.write(WRITER, BOTH);
  await world.until(await world.approve(item), 'sent');
});

test('a personality that never had a gate does not gain one by being missing for a moment', async () => {
  const world = await startSettledWorld({ files: { [WRITER]: 'name: Writer\n' } });
  await world.write(WRITER, undefined);
  await world.draft('meanwhile');
  await world.write(WRITER, 'name: Writer\n');
  expect((await world.agent.check(hello)).action).toBe('direct');
});

test('of two bots, the one that is left in half a file does not become the sender', async () => {
  const second = bot('telegram.bots.1', 'second', 'writer', {});
  const world = await startSettledWorld({ roles: [], settings: second });
  await world.set(Object.fromEntries(Object.keys(second).map((key) => [key, undefined])));
  await expect(world.draft()).rejects.toThrow('Ambiguous sender');
});

test('a gateway that restarts on half a policy goes by the gate that the store has seen', async () => {
  const world = await startSettledWorld({ files: { [WRITER]: BOTH } });
  const api = await restartAfterSaving(world, { [WRITER]: HALF });
  const { item } = await api.propose(hello);
  expect(item.state).toBe('awaiting_approval');
  expect(world.telegram.posts).toEqual([]);
});

test('a first gateway that starts on half a policy holds what needs no approval', async () => {
  const world = await startSettledWorld({ roles: [] });
  const api = await restartAfterSaving(world, { [WRITER]: HALF });
  await world.until((await api.propose(hello)).item, WAITING);
  expect(world.telegram.posts).toEqual([]);
});

test('an approval by a command that read half a policy holds for the whole one', async () => {
  const world = await startSettledWorld({ roles: [], files: { [WRITER]: BOTH } });
  const item = await world.draft();
  writeFiles(world.stateDir, { [WRITER]: '' });
  expect((await world.ethos(['outbox', 'approve', item.id, '--revision', '1'])).code).toBe(0);
  await world.addHost();
  await world.until(item, 'sent');
});

test.each([GATED, UNGATED])('a gateway that starts just after %j was saved posts without waiting', async (policy) => {
  const world = await startSettledWorld({ roles: [] });
  const api = await restartAfterSaving(world, { [WRITER]: policy });
  const { item } = await api.propose(hello);
  if (policy === GATED) await world.approve(item);
  await world.until(item, 'sent');
});

function watchWithFakeTime(main, age) {
  vi.useFakeTimers();
  const dir = stateDirWith({ 'config.yaml': main });
  for (const path of [join(dir, 'config.yaml'), dir]) utimesSync(path, new Date(), new Date(Date.now() - age));
  const source = watchConfig(dir, {});
  onTestFinished(() => {
    source.close();
    vi.useRealTimers();
  });
  return (ms, text) => {
    if (text !== undefined) writeFiles(dir, { 'config.yaml': text });
    vi.advanceTimersByTime(ms);
    return source.current();
  };
}

const owner = (id) => `channel_filter.telegram.ownerUserId: ${id}`;
const SETTLED = WINDOWS.configSettleMs + 1000;

test('an approver loses the right at once, and gains it only when the files have stood still', () => {
  const after = watchWithFakeTime(`${owner(12345)}\n`, SETTLED);
  expect(approversOn(after(0), 'telegram')).toEqual(['12345']);
  expect(approversOn(after(1000, owner(123)), 'telegram')).toEqual([]);
  expect(approversOn(after(3000), 'telegram')).toEqual([]);
  expect(approversOn(after(3000, owner(1234)), 'telegram')).toEqual([]);
  expect(approversOn(after(SETTLED), 'telegram')).toEqual(['1234']);
});

test.each([
  ['may be half an id', owner(123), 0, []],
  ['is whole', `${owner(123)}\n`, 0, ['123']],
  ['is old', owner(123), SETTLED, ['123']],
  ['is dated tomorrow', owner(123), -86_400_000, []],
])('a process that starts on a last line that %s knows its approvers in time', (_, main, age, atFirst) => {
  const after = watchWithFakeTime(main, age);
  expect(approversOn(after(0), 'telegram')).toEqual(atFirst);
  expect(approversOn(after(SETTLED), 'telegram')).toEqual(['123']);
});

test('half a token is never used', () => {
  const withToken = (token) => entry('telegram.bots.0', { id: 'news', token });
  const after = watchWithFakeTime(withToken('123:whole'), SETTLED);
  expect(after(3000, withToken('123:wh')).bots.get('news').credentials.token).toBe('123:whole');
  expect(after(SETTLED, withToken('123:new')).bots.get('news').credentials.token).toBe('123:new');
});

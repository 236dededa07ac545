import { renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { watchConfig } from '../../shared/config/watch-config.ts';
import { writeFiles } from '../support/scratch-folder.ts';
import { entry, secret, stateDirWith, WRITER } from './state-dir.ts';

const gate = (word) => `outbound_policy.approve_before_send: ${word}\n`;
const BOT = entry('telegram.bots.0', { id: 'news', token: secret('channels/telegram/default/botToken') });
const TOKEN_FILE = 'secrets/channels/telegram/default/botToken';
const FILES = { 'config.yaml': BOT, [TOKEN_FILE]: 'first', [WRITER]: gate('off') };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watch(dir) {
  const source = watchConfig(dir, {}, 0);
  const listener = vi.fn();
  const unsubscribe = source.onChange(listener);
  onTestFinished(() => source.close());
  const aSecondLater = () => {
    vi.advanceTimersByTime(1000);
    return source.current();
  };
  return { source, listener, unsubscribe, aSecondLater };
}

const approvalIn = (config) => config.personalities.get('writer')?.policy.approval;

test('an edit is seen although it keeps the size and the time of the file', () => {
  const dir = stateDirWith(FILES);
  utimesSync(join(dir, WRITER), 1, 1);
  const { listener, aSecondLater } = watch(dir);
  writeFiles(dir, { [WRITER]: gate('yes') });
  utimesSync(join(dir, WRITER), 1, 1);
  const config = aSecondLater();
  expect(approvalIn(config)).toBe('on');
  expect(listener.mock.calls).toEqual([[config]]);
});

test('a state directory that appears later is read', () => {
  const dir = join(stateDirWith(), 'later');
  const { aSecondLater } = watch(dir);
  writeFiles(dir, FILES);
  expect(approvalIn(aSecondLater())).toBe('off');
  rmSync(join(dir, 'personalities/writer'), { recursive: true });
  expect(approvalIn(aSecondLater())).toBeUndefined();
});

test('a swapped symlink is followed', () => {
  const dir = stateDirWith({ [`..1/${WRITER}`]: gate('off'), [`..2/${WRITER}`]: gate('on') });
  symlinkSync('..1', join(dir, '..data'));
  symlinkSync('..data/personalities', join(dir, 'personalities'));
  const { aSecondLater } = watch(dir);
  expect(approvalIn(aSecondLater())).toBe('off');
  symlinkSync('..2', join(dir, '..next'));
  renameSync(join(dir, '..next'), join(dir, '..data'));
  expect(approvalIn(aSecondLater())).toBe('on');
});

test.each([{ [TOKEN_FILE]: 'second' }, { '.env': 'TELEGRAM_BOT_TOKEN=second' }])(
  'a token rotates with %j',
  (change) => {
    const dir = stateDirWith(FILES);
    const { aSecondLater } = watch(dir);
    writeFiles(dir, change);
    expect(aSecondLater().bots.get('news').credentials.token).toBe('second');
  },
);

test('listeners hear of a new model, and not of a new comment or an unrelated file', () => {
  const dir = stateDirWith(FILES);
  const { listener, aSecondLater } = watch(dir);
  writeFiles(dir, { 'config.yaml': `# ours\n${BOT}`, 'outbox/log': '' });
  aSecondLater();
  expect(listener).not.toHaveBeenCalled();
  writeFiles(dir, { 'config.yaml': `${BOT}apiKey: k` });
  aSecondLater();
  expect(listener).toHaveBeenCalledOnce();
});

test('a file caught half saved is not acted on, whenever that happens', () => {
  const dir = stateDirWith(FILES);
  const { listener } = watch(dir);
  for (let save = 0; save < 40; save++) {
    writeFiles(dir, { 'config.yaml': '' });
    vi.advanceTimersByTime(50);
    writeFiles(dir, { 'config.yaml': BOT });
    vi.advanceTimersByTime(620);
  }
  expect(listener).not.toHaveBeenCalled();
});

test('a file that keeps changing does not keep the old policy in force', () => {
  const dir = stateDirWith(FILES);
  const { source } = watch(dir);
  for (let save = 0; save < 20; save++) {
    writeFiles(dir, { [WRITER]: `${gate('on')}# ${save}` });
    vi.advanceTimersByTime(50);
  }
  expect(approvalIn(source.current())).toBe('on');
});

test('the last good bots outlast a broken main file, and go when a sound one drops them', () => {
  const dir = stateDirWith(FILES);
  const { source, aSecondLater } = watch(dir);
  const { bots } = source.current();
  for (const broken of ['telegram.bots.0.id: news', 'delivery.pacing: slow']) {
    writeFiles(dir, { 'config.yaml': broken });
    expect(aSecondLater().bots).toEqual(bots);
    expect(source.current().problems).toHaveLength(1);
  }
  writeFiles(dir, { 'config.yaml': '', 'messaging.json': '{' });
  expect(aSecondLater().bots.size).toBe(0);
});

test('unsubscribing silences a listener, and closing stops the polling', () => {
  const dir = stateDirWith(FILES);
  const { source, listener, unsubscribe, aSecondLater } = watch(dir);
  unsubscribe();
  writeFiles(dir, { [WRITER]: gate('on') });
  expect(approvalIn(aSecondLater())).toBe('on');
  expect(listener).not.toHaveBeenCalled();
  source.close();
  expect(vi.getTimerCount()).toBe(0);
});

test('watching does not keep the process alive', () => {
  vi.useRealTimers();
  const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;
  const before = timers();
  watch(stateDirWith(FILES));
  expect(timers()).toBe(before);
});

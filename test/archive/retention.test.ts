import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { storageConcerns } from '../../shared/storage-health.ts';
import { load } from '../config/state-dir.ts';
import { command } from '../fleet/sentinel-group.ts';
import { scratchServer } from '../infra/scratch.ts';
import { eventually, startWorld } from '../support/world.ts';
import { backUp, ok } from './files.ts';

test('items go only by a real prune or by retention.days, and their text leaves the disk', async () => {
  const redis = await scratchServer();
  // Compression would hide a text that is still there.
  await command(redis, 'CONFIG', 'SET', 'rdbcompression', 'no');
  const isOnDisk = (text) =>
    readdirSync(redis.dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .some((entry) => readFileSync(join(entry.parentPath, entry.name)).includes(text));
  const world = await startWorld({ redisUrl: redis.url, windows: { heartbeatMs: 50 } });
  const storage = async () => (await world.person.status({})).storage;

  world.shift(-40 * DAY);
  await world.until(await world.approved('forty days old'), 'sent');
  world.shift(30 * DAY);
  await world.until(await world.approved('ten days old'), 'sent');
  world.shift(10 * DAY);
  await world.until(await world.approved('from today'), 'sent');

  const prune = (...flags) => ok(world, ['outbox', 'prune', '--older-than', '20d', ...flags]);
  expect(await prune('--dry-run')).toMatchObject({ pruned: 0, wouldPrune: 1 });
  expect(isOnDisk('forty days old')).toBe(true);
  expect(await prune()).toMatchObject({ pruned: 1 });
  expect(['forty days old', 'ten days old'].map(isOnDisk)).toEqual([false, true]);

  await world.set({ 'retention.days': 5 });
  await eventually(() => expect(['ten days old', 'from today'].map(isOnDisk)).toEqual([false, true]));
  expect((await world.person.list({ state: 'all' })).items).toHaveLength(1);

  expect((await storage()).lastBackupAt).toBeUndefined();
  await backUp(world);
  world.shift(8 * DAY);
  await eventually(async () => expect((await world.person.list({ state: 'all' })).items).toEqual([]));
  const status = await world.person.status({});
  expect(status.storage.growthBytesPerDay).toEqual(expect.any(Number));
  expect(storageConcerns(status.storage, status.now)).toMatchObject([{ message: 'The last backup is 8 days old.' }]);

  await command(redis, 'ACL', 'SETUSER', 'default', '-bgrewriteaof');
  expect((await prune()).warning).toContain('may still be in the append-only file');
});

test('the store warns before its memory or its disk runs out', () => {
  const MIB = 2 ** 20;
  const sound = { bytes: 100 * MIB, limitBytes: 1000 * MIB, freeDiskBytes: 9000 * MIB, growthBytesPerDay: MIB };
  const warnings = (changes) =>
    storageConcerns({ ...sound, ...changes }, 10 * DAY)
      .map(({ message }) => message)
      .join('\n');
  expect(warnings({})).toBe('');
  expect(warnings({ growthBytesPerDay: -MIB, measuredSince: 9 * DAY })).toBe('');
  expect(warnings({ bytes: 850 * MIB })).toBe('The store uses 850.0 MiB of its 1000.0 MiB of memory.');
  expect(warnings({ growthBytesPerDay: 90 * MIB })).toMatch(/memory, and at this rate runs out in about 10 days/);
  expect(warnings({ freeDiskBytes: 200 * MIB })).toMatch(/disk has only 200.0 MiB free\./);
  expect(warnings({ freeDiskBytes: 276 * MIB })).toMatch(/free, and at this rate runs out in about 20 days/);
  expect(warnings({ measuredSince: DAY })).toBe('The store has never been backed up.');
});

test('a period that is not a whole number of days sets none, and an unknown key of ours is a warning', () => {
  for (const typed of ['0', '-1', '1.5', '1,000', '3 months', 'never']) {
    const { retention, problems } = load({ 'config.yaml': `retention.days: ${typed}\n` });
    expect([retention, problems.length]).toEqual([{}, 1]);
  }
  const config = load({ 'config.yaml': 'retention.messages: 30d\nlimits.postsPerDay: 5\n' });
  expect([config.problems, config.warnings]).toEqual([
    [],
    ['config.yaml:2: unknown key "limits.postsPerDay", which has no effect here.'],
  ]);
});

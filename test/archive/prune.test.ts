import { expect, test } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { startWorld } from '../support/world.ts';
import { ok, refusal } from './files.ts';

test('prune drops only items that finished long enough ago, leaves no key of theirs, and keeps the log', async () => {
  const world = await startWorld();
  world.shift(-3 * DAY);
  const sent = await world.until(await world.approved('sent long ago'), 'sent');
  const waiting = await world.draft('waiting');
  const finishedToday = await world.draft('drafted long ago');
  world.telegram.failNext({ kind: 'error' });
  const failed = await world.until(await world.approved('failed'), 'failed');
  world.shift(3 * DAY);
  await world.person.decide({ id: finishedToday.id, decision: 'reject' });

  expect(await refusal(world, ['outbox', 'prune'])).toContain('--older-than');
  expect(await refusal(world, ['outbox', 'prune', '--older-than', '2'])).toContain('such as 2h');
  expect(await ok(world, ['outbox', 'prune', '--older-than', '2d'])).toMatchObject({ pruned: 1 });

  const { items } = await world.person.list({ state: 'all' });
  expect(items.map(({ id }) => id).sort()).toEqual([waiting.id, finishedToday.id, failed.id].sort());
  const keys = await world.store.read((redis) => redis.keys(world.store.key('*')));
  expect(keys.filter((key) => key.includes(sent.id) || key.includes('ix:sent'))).toEqual([]);
  const { rows } = await world.person.audit({});
  expect(rows.filter(({ itemId }) => itemId === sent.id)).toHaveLength(4);
  expect(rows.find(({ code }) => code === 'admin.prune').cause).toMatch(/^pruned 1 that finished before/);
  await ok(world, ['audit', 'verify']);
});

test('an item that is no longer finished when its turn comes is not dropped', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.draft();
  const terms = { ids: [id], states: { sent: true }, before: Date.now() + DAY, cause: '' };
  expect(await world.store.run('prune', terms)).toEqual({ pruned: 0 });
});

import { expect, test } from 'vitest';
import { oneRunEach } from '../../queues/one-run-each.ts';

test('wake-ups during a run make one more run, and a run that throws does not block the next', async () => {
  const runs = [];
  const run = oneRunEach(async (key) => {
    if (runs.push(key) === 4) throw new Error('lost');
  });
  await Promise.all([run('a'), run('a'), run('a'), run('b')]);
  expect(runs).toEqual(['a', 'b', 'a']);
  await expect(run('a')).rejects.toThrow('lost');
  await run('a');
  expect(runs).toHaveLength(5);
});

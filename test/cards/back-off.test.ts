import { expect, test } from 'vitest';
import { backOffMs } from '../../shared/back-off.ts';
import { WINDOWS } from '../../shared/limits.ts';

test.each([
  [1, 1000],
  [2, 2000],
  [6, 32_000],
  [7, 60_000],
  [5000, 60_000],
])('after %i failures the waits are spread over the last quarter of %i ms', (failures, fullMs) => {
  const waits = Array.from({ length: 200 }, () => backOffMs(failures, WINDOWS));
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(0.75 * fullMs);
  expect(Math.max(...waits)).toBeLessThanOrEqual(fullMs);
  expect(new Set(waits).size).toBeGreaterThan(1);
});

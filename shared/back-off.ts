import type { Windows } from './limits.ts';

/**
 * How long to wait after this many failures in a row, counted from 1. The wait doubles up to the longest, and is then
 * cut by up to a quarter at random, so that hosts which failed together do not all retry together.
 */
export function backOffMs(
  failures: number,
  { firstBackoffMs, longestBackoffMs }: Pick<Windows, 'firstBackoffMs' | 'longestBackoffMs'>,
): number {
  const fullMs = Math.min(firstBackoffMs * 2 ** (failures - 1), longestBackoffMs);
  return Math.ceil(fullMs * (1 - Math.random() / 4));
}

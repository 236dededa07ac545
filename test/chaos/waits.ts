// How the run waits. A busy machine must only slow it, so no wait here ends because work is slow.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../fleet/until.ts';

/** What has not happened after this long never will. */
export const HUNG_MS = 600_000;
const LOOK_GAP_MS = 300;
/** Each look is several requests to the fleet, so these take longer when the fleet is slow. */
const LOOKS_WITHOUT_PROGRESS = 60;

export const waitFor = (what, ask) => until(what, ask, HUNG_MS);

/**
 * Looks until nothing is left, or until what is left has stopped shrinking, and returns that. Nothing must be seen three
 * times in a row, since an item may move between two lists during a look.
 */
export async function drain(look) {
  let fewest = Number.POSITIVE_INFINITY;
  for (let quiet = 0, stalled = 0; ; await sleep(LOOK_GAP_MS)) {
    const left = await look();
    quiet = left.length === 0 ? quiet + 1 : 0;
    stalled = left.length < fewest ? 0 : stalled + 1;
    if (left.length > 0) fewest = Math.min(fewest, left.length);
    if (quiet === 3 || (left.length > 0 && stalled >= LOOKS_WITHOUT_PROGRESS)) return left;
  }
}

import { KITS } from '../platforms.ts';
import { PACE_FACTOR } from '../windows.ts';

/** Redis and the stand-ins round the same clock separately. */
const ROUNDING_MS = 2;

/**
 * A lane's wait starts when a call's outcome is recorded, so a slow machine can only widen the gaps. That does not hold
 * for a call with an unknown outcome, which may arrive at any time, so such a draft's posts are left out.
 */
export function checkRates(lane, report) {
  const posts = lane
    .filter(({ doubts }) => doubts.length === 0)
    .flatMap((draft) => draft.posts.map(({ time }) => ({ time, draft })))
    .sort((a, b) => a.time - b.time);
  for (const [count, seconds] of KITS[lane[0].platform].rates) {
    const leastMs = (seconds * 1000) / PACE_FACTOR;
    for (const [index, { time, draft }] of posts.slice(count).entries()) {
      const tookMs = time - posts[index].time;
      if (tookMs >= leastMs - ROUNDING_MS) continue;
      const rate = `${draft.platform} allows ${count} in ${leastMs} ms`;
      report('too fast', draft, `was posted ${tookMs} ms after draft ${posts[index].draft.number}, and ${rate}`);
    }
  }
}

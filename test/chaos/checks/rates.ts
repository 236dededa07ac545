import { PACE_FACTOR } from '../windows.ts';

/** The posts that one bot may make to one chat, as [count, seconds], restated without the product's code. */
const RATES = {
  telegram: [
    [1, 1],
    [20, 60],
  ],
  slack: [[1, 1]],
  discord: [[5, 5]],
  whatsapp: [[1, 6]],
  email: [],
};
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
  for (const [count, seconds] of RATES[lane[0].platform]) {
    const leastMs = (seconds * 1000) / PACE_FACTOR;
    for (const [index, { time, draft }] of posts.slice(count).entries()) {
      const tookMs = time - posts[index].time;
      if (tookMs >= leastMs - ROUNDING_MS) continue;
      const rate = `${draft.platform} allows ${count} in ${leastMs} ms`;
      report('too fast', draft, `was posted ${tookMs} ms after draft ${posts[index].draft.number}, and ${rate}`);
    }
  }
}

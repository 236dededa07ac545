const APPROVALS = ['approve', 'retry', 'resend'];

/** The approval that the draft was posted under came no earlier than `from`, and it had none after `to`. */
function approvalTime({ direct, proposed, actions, posts, doubts, sendAt }) {
  const given = actions.filter(({ action, result }) => APPROVALS.includes(action) && result !== 'refused');
  const approvals = direct ? [{ ...proposed, result: 'acknowledged' }, ...given] : given;
  const ends = approvals.map(({ result, end }) => (result === 'unknown' ? Number.POSITIVE_INFINITY : end));
  // An unknown attempt may post long after it began, under the approval that it began with.
  const began = Math.min(posts[0].time, ...doubts.map(({ at }) => at));
  const certain = approvals.filter((_, index) => ends[index] < began);
  const earliest = Math.min(...approvals.map(({ start }) => start));
  const from = Math.max(earliest, sendAt ?? 0, ...certain.map(({ start }) => start));
  // A scheduled post joins its lane when the reconciler comes to it.
  return { from, to: sendAt ? Number.POSITIVE_INFINITY : Math.max(...ends) };
}

/** In one chat a bot posts in approval order. Only an item that the ledger has flagged as unknown may be overtaken. */
export function checkOrder(lane, report) {
  const spans = lane.map((draft) => {
    const arrivals = draft.parts.map(([first]) => first.time);
    if (arrivals.some((time, index) => time < arrivals[index - 1])) {
      report('reordered', draft, 'has parts out of order');
    }
    const flaggedAt = draft.doubts[0]?.flaggedAt ?? Number.POSITIVE_INFINITY;
    return { draft, approved: approvalTime(draft), began: arrivals[0], ended: arrivals.at(-1), flaggedAt };
  });
  for (const one of spans) {
    const overtaker = spans.find(
      ({ approved, began }) => one.approved.to < approved.from && began < Math.min(one.ended, one.flaggedAt),
    );
    if (overtaker) report('reordered', one.draft, `was overtaken by draft ${overtaker.draft.number}`);
  }
}

import { isDeepStrictEqual } from 'node:util';

/** What lets a call run, and what takes that back. */
const UNDONE_BY = { approve: 'revoke', unlock: 'lock' };

/** A request that once went unanswered may arrive at any later time, even after the one that undoes it. */
function mayHaveHeld(grant, run, actions) {
  if (!(grant.action in UNDONE_BY) || grant.result === 'refused' || grant.start > run.end) return false;
  const undoes = ({ action, result, start, end }) =>
    action === UNDONE_BY[grant.action] && result === 'acknowledged' && start >= grant.end && end < run.start;
  return grant.doubtful || !actions.some(undoes);
}

export function checkToolCall({ number, personality, unlocked, actions, runs }, pauses, report) {
  const say = (kind, what) => report(kind, undefined, `tool call ${number} ${what}`);
  if (runs.length > 1) say('ran twice', `was granted ${runs.length} times`);
  const covering = pauses.filter(
    (pause) => !pause.bot && !pause.target && (pause.personality ?? personality) === personality,
  );
  for (const run of runs) {
    if (!unlocked && !actions.some((grant) => mayHaveHeld(grant, run, actions))) {
      say('ran unapproved', 'was granted with no approval and no unlock');
    }
    if (!isDeepStrictEqual(run.arguments, { number })) say('ran unapproved', 'was granted with other arguments');
    if (covering.some(({ from, to }) => run.start > from && run.end < to)) say('paused', 'was granted during a pause');
  }
}

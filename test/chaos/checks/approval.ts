// Requests race, and some never got an answer. So this searches for one order of events that explains everything:
// each acknowledged request took effect between being sent and being answered, each unanswered one at any later time
// or never, and each platform call was made while its exact text stood approved.

import { SCALED } from '../windows.ts';

const withdraw = (from, to) => (now) => from.includes(now.standing) && !now.posted && { ...now, standing: to };

/** The rules, restated without the product's code. Each returns what follows, or false if it may not happen. */
const RULES = {
  // A tap approves the wording that its card showed.
  approve: (now, { wording = now.wording }) =>
    now.standing === 'waiting' && now.wording === wording && { ...now, standing: 'approved' },
  revoke: withdraw(['approved'], 'waiting'),
  hold: withdraw(['waiting', 'approved'], 'waiting'),
  // An approved item that failed with nothing sent may be rejected.
  reject: withdraw(['waiting', 'approved'], 'rejected'),
  edit(now, { wording }) {
    const next = withdraw(['waiting', 'approved'], 'waiting')(now);
    return next && { ...next, revision: now.revision + 1, wording };
  },
  overdue: withdraw(['approved'], 'waiting'),
  // A file by itself, or a deletion, has no wording.
  call: (now, { wording = now.wording, posted }) =>
    now.standing === 'approved' && now.wording === wording && { ...now, posted: now.posted || posted },
  end: (now, { standing }) => now.standing === standing && now,
};

function canFollow(now, events) {
  const required = events.filter(({ result }) => result !== 'unknown');
  if (required.length === 0) return true;
  const deadline = Math.min(...required.map(({ end }) => end));
  return events.some((event) => {
    if (event.start > deadline || (event.revision ?? now.revision) !== now.revision) return false;
    const next = RULES[event.action](now, event);
    const rest = events.filter((other) => other !== event);
    return next && canFollow(next, rest);
  });
}

const STANDINGS = { awaiting_review: 'waiting', awaiting_approval: 'waiting', rejected: 'rejected' };

export function checkApproval(draft, report) {
  const first = { standing: draft.direct ? 'approved' : 'waiting', revision: 1, wording: 0, posted: false };
  const requests = draft.actions.filter(({ action, result }) => action in RULES && result !== 'refused');
  if (draft.sendAt) requests.push({ action: 'overdue', result: 'unknown', start: draft.sendAt + SCALED.overdueMs });
  const calls = draft.calls.map((call) => ({ ...call, action: 'call', start: call.time, end: call.time }));
  const { state, revision } = draft.item ?? {};
  const never = Number.POSITIVE_INFINITY;
  const end = state
    ? [{ action: 'end', standing: STANDINGS[state] ?? 'approved', revision, start: never, end: never }]
    : [];
  if (canFollow(first, [...requests, ...calls, ...end])) return;

  if (calls.length > 0 && !canFollow(first, [...requests, ...calls])) {
    report('unapproved', draft, 'reached the platform without a live approval of that text');
  } else
    report('lost', draft, `ended ${state} at revision ${revision}, which the acknowledged requests do not lead to`);
}

// What was posted comes from the stand-ins' logs, and what was allowed from the answers that clients got. The outbox's
// own list and ledger, read through the API like any client's, are only ever the claim under test or a flag that it
// raised in time.
import { checkApproval } from './checks/approval.ts';
import { checkDuplicates } from './checks/duplicates.ts';
import { checkOrder } from './checks/order.ts';
import { checkOutcome } from './checks/outcome.ts';
import { checkPauses } from './checks/pauses.ts';
import { markOf, textOf } from './texts.ts';

export const FINDINGS = ['unapproved', 'wrong bot', 'lost', 'stuck', 'duplicate', 'reordered', 'paused', 'crashed'];

/** Each draft, with everything that is known about it. */
function gather({ drafts, standIns, items, ledger }, report) {
  const cases = drafts.map((draft) => ({ ...draft, calls: [], posts: [], items: [], attempts: [], doubts: [] }));
  for (const [platform, { requests, posts }] of Object.entries(standIns)) {
    const postOf = new Map(posts.map((post) => [post.request, post]));
    for (const request of requests.filter(({ posting }) => posting)) {
      const post = postOf.get(request);
      const mark = markOf(post?.text ?? JSON.stringify({ ...request.body, raw: undefined }));
      const draft = cases[mark.draft];
      if (!draft) {
        report('unapproved', undefined, `${platform} was sent a text that nobody proposed`);
        continue;
      }
      if (platform !== draft.platform || request.token !== draft.token || request.chatId !== draft.chat) {
        report('wrong bot', draft, `went to ${platform}:${request.chatId} as ${request.token}`);
      }
      draft.calls.push({ ...mark, time: request.time, posted: Boolean(post) });
      if (!post) continue;
      draft.posts.push({ ...mark, time: post.time, text: post.text.trim() });
      if (!textOf(draft.number, mark.wording, draft.words).includes(post.text)) {
        report('unapproved', draft, 'was posted with other text than was written');
      }
    }
  }
  for (const item of items) cases[markOf(item.text).draft].items.push(item);

  const byId = new Map(cases.map((draft) => [draft.id, draft]));
  for (const { itemId, code, cause, at } of ledger) {
    const draft = byId.get(itemId);
    if (code === 'delivery.attempt') draft?.attempts.push({ at, part: Number(/part (\d+)/.exec(cause)?.[1] ?? 1) });
    if (code === 'delivery.unknown') draft?.doubts.push({ ...draft.attempts.at(-1), flaggedAt: at });
  }
  return cases.map((draft) => {
    const posts = draft.posts.toSorted((a, b) => a.time - b.time);
    const positions = [...new Set(posts.map(({ position }) => position))].sort((a, b) => a - b);
    /** The copies of each part, oldest first. */
    const parts = positions.map((position) => posts.filter((post) => post.position === position));
    return { ...draft, posts, parts, item: draft.items.find(({ id }) => id === draft.id) };
  });
}

function tally(names) {
  const counts = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

export function check(records) {
  const findings = [];
  const report = (kind, draft, what) => findings.push({ kind, what: draft ? `draft ${draft.number} ${what}` : what });
  const drafts = gather(records, report);
  for (const draft of drafts) {
    checkApproval(draft, report);
    checkOutcome(draft, report);
    checkDuplicates(draft, records.freezes, report);
  }
  checkOrder(drafts, report);
  checkPauses(drafts, records.pauses, report);
  for (const item of records.stuck) {
    const draft = drafts.find(({ id }) => id === item.id);
    report('stuck', draft, `is still ${item.state}`);
  }
  for (const crash of records.crashes) report('crashed', undefined, crash);

  const extraCopies = drafts.flatMap(({ parts, platform }) =>
    parts.flatMap((copies) => copies.slice(1).fill(platform)),
  );
  return {
    findings,
    evidence: { faults: records.faults, freezes: records.freezes, pauses: records.pauses, drafts },
    faults: tally(records.faults.map(({ name }) => name).sort()),
    requests: tally(drafts.flatMap(({ actions }) => actions.map(({ result }) => result))),
    states: tally(records.items.map(({ state }) => state)),
    posts: tally(drafts.flatMap(({ posts, platform }) => posts.map(() => platform))),
    duplicates: tally(extraCopies),
  };
}

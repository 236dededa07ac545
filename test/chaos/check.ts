// What was posted comes from the stand-ins' logs, and what was allowed from the answers that clients got. The outbox's
// own list and ledger, read through the API like any client's, are only ever the claim under test or a flag that it
// raised in time.
import { checkAmendment, gatherChanges } from './checks/amendments.ts';
import { checkApproval } from './checks/approval.ts';
import { checkTaps } from './checks/cards.ts';
import { checkDuplicates, isReadBack } from './checks/duplicates.ts';
import { checkFiles } from './checks/files.ts';
import { checkGroupDecision, checkRefusedGroup } from './checks/groups.ts';
import { checkOrder } from './checks/order.ts';
import { checkOutcome } from './checks/outcome.ts';
import { checkPauses } from './checks/pauses.ts';
import { checkRates } from './checks/rates.ts';
import { checkReview } from './checks/reviews.ts';
import { checkSchedule } from './checks/schedules.ts';
import { checkToldBeforeResend } from './checks/told.ts';
import { checkToolCall } from './checks/tool-calls.ts';
import { isOwnersChat } from './inbox.ts';
import { markOf, markOfPost, textOf, withoutMarks } from './texts.ts';

export const FINDINGS = [
  'unapproved',
  'unapproved change',
  'wrong file',
  'early',
  'late',
  'half a group',
  'wrong bot',
  'lost',
  'stuck',
  'duplicate',
  'reordered',
  'paused',
  'stale card',
  'wrong verdict',
  'untold',
  'lost webhook',
  'too fast',
  'ran twice',
  'ran unapproved',
  'crashed',
];

/** Adds what one audit row says to its draft's record. */
function readRow(draft, { code, cause, at, revision, decidedBy }) {
  const number = /^attempt (\d+)/.exec(cause)?.[1];
  if (code === 'delivery.attempt') {
    const part = Number(/part (\d+)/.exec(cause)?.[1] ?? 1);
    draft.attempts.push({ at, number, part, isResend: cause.includes('a possible duplicate') });
  }
  const attempt = draft.attempts.findLast((one) => one.number === number) ?? draft.attempts.at(-1);
  if (code === 'delivery.unknown') draft.doubts.push({ ...attempt, flaggedAt: at });
  if (code === 'delivery.not_sent' || code === 'delivery.refused') attempt.unsent = true;
  if (code === 'outbox.approve' && /^(telegram|slack):/.test(decidedBy)) draft.approvedInChat.push(revision);
}

function listsBy(entries, keyOf) {
  const lists = new Map();
  for (const entry of entries) {
    if (!lists.has(keyOf(entry))) lists.set(keyOf(entry), []);
    lists.get(keyOf(entry)).push(entry);
  }
  return lists;
}

/** Each draft, with everything that is known about it. */
function gather({ drafts, standIns, items, rows, replies }, report) {
  const cases = drafts.map((draft) => ({
    ...draft,
    ...{ calls: [], posts: [], messages: [], items: [], attempts: [], doubts: [], approvedInChat: [], replies: [] },
  }));
  const byNumber = listsBy(cases, ({ number }) => number);
  /** The members of a group share a number. */
  const caseOf = (number, chatId) =>
    byNumber.get(number)?.find(({ chat }) => chat === chatId) ?? byNumber.get(number)?.[0];
  for (const [platform, { requests, posts }] of Object.entries(standIns)) {
    const messagesOf = listsBy(posts, ({ request }) => request);
    for (const request of requests.filter(({ posting, chatId }) => posting && !isOwnersChat(chatId))) {
      // An album makes several messages, of which one has the text.
      const messages = messagesOf.get(request) ?? [];
      const post = messages.find(({ text }) => text) ?? messages[0];
      const sent = JSON.stringify({ ...request.body, raw: undefined });
      const mark = post ? markOfPost(post) : markOf(sent);
      const draft = caseOf(mark.draft, request.chatId);
      if (!draft || draft.amends) {
        report('unapproved', undefined, `${platform} was sent a text that nobody proposed: ${sent.slice(0, 500)}`);
        continue;
      }
      if (platform !== draft.platform || request.token !== draft.token || request.chatId !== draft.chat) {
        report('wrong bot', draft, `went to ${platform}:${request.chatId} as ${request.token}`);
      }
      draft.calls.push({ ...mark, time: request.time, posted: Boolean(post) });
      if (!post) continue;
      const text = draft.files ? withoutMarks(post.text) : post.text;
      draft.messages.push(...messages);
      draft.posts.push({ ...mark, time: post.time, text: text.trim(), statusTakenAt: request.statusTakenAt });
      if (!textOf(draft.number, mark.wording, draft.words).includes(text)) {
        report('unapproved', draft, 'was posted with other text than was written');
      }
    }
  }
  const amendmentsOf = listsBy(cases, ({ amends }) => amends);
  for (const item of items.filter(({ tool }) => !tool)) {
    const { amends, text, chatId } = item;
    const draft = amends
      ? amendmentsOf.get(amends.id).find(({ kind }) => kind === amends.kind)
      : caseOf(markOf(text).draft, chatId);
    draft.items.push(item);
    // Its request may have got no answer.
    if (amends) draft.id ??= item.id;
  }
  for (const { draft, kind } of replies) caseOf(draft).replies.push(kind);

  const byId = new Map(cases.map((draft) => [draft.id, draft]));
  for (const row of rows) if (byId.has(row.itemId)) readRow(byId.get(row.itemId), row);
  return cases.map((draft) => {
    const posts = draft.posts.toSorted((a, b) => a.time - b.time);
    const positions = [...new Set(posts.map(({ position }) => position))].sort((a, b) => a - b);
    /** The copies of each part, oldest first. */
    const parts = positions.map((position) => posts.filter((post) => post.position === position));
    return { ...draft, posts, parts, item: draft.items.find(({ id }) => id === draft.id) };
  });
}

/** The drafts that were posted, by bot and chat. */
function lanesOf(drafts) {
  const posted = drafts.filter(({ posts }) => posts.length > 0);
  return listsBy(posted, ({ bot, chat }) => `${bot} ${chat}`).values();
}

const placeOf = ({ platform, inChannel }) => (inChannel ? `${platform} channel` : platform);

const kindsOf = ({ kind, files, inChannel, damaged, sendAt, platform, approvedInChat, item }) =>
  [
    kind && (item.groupId ? `${kind} of a group` : kind),
    files && 'with files',
    inChannel && !isReadBack({ inChannel, files }) && 'photo or album in a channel',
    damaged && 'damaged and mended',
    sendAt && 'scheduled',
    item.groupId && `in a group on ${platform}`,
    item.groupId && approvedInChat.length > 0 && "from a group's card",
  ].filter(Boolean);

function tally(names, always = []) {
  const counts = Object.fromEntries(always.map((name) => [name, 0]));
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

export function check(records) {
  const findings = [];
  const report = (kind, draft, what) => findings.push({ kind, what: draft ? `draft ${draft.number} ${what}` : what });
  const drafts = gather(records, report);
  gatherChanges(drafts, records.standIns, report);
  for (const amendment of drafts.filter(({ amends }) => amends)) checkAmendment(amendment, drafts, report);
  for (const decision of records.groupDecisions) checkGroupDecision(decision, records.rows, report);
  for (const draft of drafts.filter(({ amends }) => !amends)) {
    checkApproval(draft, report);
    checkFiles(draft, report);
    checkSchedule(draft, report);
    checkRefusedGroup(draft, report);
    checkOutcome(draft, report);
    checkDuplicates(draft, records.freezes, report);
    checkTaps(draft, drafts, report);
    checkReview(draft, report);
    checkToldBeforeResend(draft, records.inbox, report);
  }
  for (const lane of lanesOf(drafts)) {
    checkOrder(lane, report);
    checkRates(lane, report);
  }
  for (const call of records.toolCalls) checkToolCall(call, records.pauses, report);
  checkPauses(drafts, records.pauses, report);
  for (const item of records.stuck) {
    const draft = drafts.find(({ id }) => id === item.id);
    if (item.state === 'awaiting_approval' || item.resendsOnceTold) {
      report('untold', draft, `is ${item.state}, and no card or notice has said so`);
    } else report('stuck', draft, `is still ${item.state}`);
  }
  const { missing = [], ...webhooks } = records.events ?? {};
  for (const { id, type } of missing)
    report('lost webhook', undefined, `event ${id} (${type}) never reached the endpoint`);
  for (const crash of records.crashes) report('crashed', undefined, crash);

  const { faults, freezes, pauses, toolCalls, inbox } = records;
  const posts = tally(drafts.flatMap((draft) => draft.posts.map(() => placeOf(draft))).sort());
  const extraCopies = drafts.flatMap((draft) => draft.parts.flatMap((copies) => copies.slice(1).fill(placeOf(draft))));
  const cards = [...inbox.cards, ...inbox.groupCards].flatMap(([id, sent]) =>
    sent.map((card) => ({ id, ...card, post: undefined })),
  );
  return {
    findings,
    evidence: {
      faults,
      freezes,
      pauses,
      drafts: drafts.map(({ messages: _, ...draft }) => draft),
      toolCalls,
      cards,
      notices: inbox.notices,
    },
    faults: tally(faults.map(({ name }) => name).sort()),
    requests: tally(drafts.flatMap(({ actions }) => actions.map(({ result }) => result))),
    cards: {
      sent: cards.length,
      ...tally(drafts.flatMap(({ taps }) => taps.map(({ stale }) => (stale ? 'stale taps' : 'live taps')))),
      'stale taps on groups': drafts.flatMap(({ group, taps }) => taps.filter(({ stale }) => group && stale)).length,
      approvals: drafts.flatMap(({ approvedInChat }) => approvedInChat).length,
    },
    verdicts: tally(drafts.flatMap(({ item }) => item?.review?.verdict ?? []).sort()),
    notices: tally(inbox.notices.map(({ topic }) => topic.toLowerCase())),
    toolCalls: tally(toolCalls.map(({ runs }) => (runs.length > 0 ? 'run' : 'not run'))),
    webhooks,
    kinds: tally(
      drafts
        .filter(({ item }) => item?.state === 'sent')
        .flatMap(kindsOf)
        .sort(),
    ),
    states: tally(drafts.flatMap(({ item }) => item?.state ?? [])),
    posts,
    duplicates: tally(extraCopies, Object.keys(posts)),
  };
}

// The checker on made-up records of one chat. `npm run chaos -- --without each` tries it on real broken gateways.
import { expect, test } from 'vitest';
import { patched } from './build.ts';
import { check } from './check.ts';
import { OVERDUE_SLACK_MS } from './checks/schedules.ts';
import { unannounced } from './checks/told.ts';
import { GUARDS } from './guards.ts';
import { textOf } from './texts.ts';
import { SCALED } from './windows.ts';

const did = (action, start, end, more = {}) => ({ action, start, end, revision: 1, result: 'acknowledged', ...more });
const APPROVED = [did('approve', 10, 20)];
const UNANSWERED = { result: 'unknown' };
const FLAGGED = { attempts: [25], unknown: [40], item: { possibleDuplicate: true } };

/** Each draft is approved at 10–20, posted at 30 and ends "sent", unless it says otherwise. */
function kindsFound(drafts, { platform = 'email', inbox, ...more } = {}) {
  const standIn = { requests: [], posts: [] };
  const lists = [
    'drafts',
    'groupDecisions',
    'items',
    'rows',
    'replies',
    'toolCalls',
    'faults',
    'freezes',
    'pauses',
    'stuck',
    'crashes',
  ];
  const records = Object.fromEntries(lists.map((name) => [name, []]));
  for (const [number, draft] of drafts.entries()) {
    const { posts = [30], attempts = [], unknown = [], rows = [], token = 'own', wording = 0, item, ...rest } = draft;
    const [id, text] = [`obx_${number}`, textOf(number, wording, 3)];
    const usual = { platform, bot: 'bot', token: 'own', chat: 'chat', words: 3, actions: APPROVED, taps: [] };
    records.drafts.push({ id, number, ...usual, ...rest });
    if (item !== null) records.items.push({ id, text, state: 'sent', revision: 1, ...item });
    const ownRows = [
      ...attempts.map((at) => ({ code: 'delivery.attempt', cause: 'attempt 1', at })),
      ...unknown.map((at) => ({ code: 'delivery.unknown', at })),
      ...rows,
    ];
    records.rows.push(...ownRows.map((row) => ({ itemId: id, ...row })));
    for (const time of posts) {
      const request = { posting: true, token, chatId: 'chat', time, statusTakenAt: draft.statusTakenAt };
      standIn.requests.push(request);
      standIn.posts.push({ ...request, request, text, files: draft.arrived, messageId: String(number) });
    }
  }
  standIn.requests.push(...(more.changes ?? []));
  const standIns = { [platform]: standIn };
  const { findings } = check({
    ...records,
    standIns,
    inbox: { cards: new Map(), groupCards: new Map(), notices: [], ...inbox },
    ...more,
  });
  return findings.map(({ kind }) => kind);
}

const resentAt = (...times) => ({
  ...FLAGGED,
  posts: [],
  item: { state: 'unconfirmed' },
  rows: times.map((at, n) => ({ code: 'delivery.attempt', cause: `attempt ${n + 2}, a possible duplicate`, at })),
});
const toldAt = (time) => ({ inbox: { notices: [{ topic: 'Unconfirmed', ids: ['obx_0'], time }] } });
const DUE = 50 + SCALED.silenceMs;

const tapped = (approvals, ...taps) => ({
  taps: taps.map((tap) => ({ revision: 1, round: 1, together: ['obx_0'], ...tap })),
  rows: Array(approvals).fill({ code: 'outbox.approve', decidedBy: 'slack:U1001', revision: 1 }),
});
const PASSED = { reviewed: true, item: { review: { verdict: 'pass' } } };
const replied = (kind) => ({ replies: [{ draft: 0, kind }] });

const toolCall = (actions, ...starts) => {
  const runs = starts.map((start) => ({ start, end: start + 1, arguments: { number: 0 } }));
  return { toolCalls: [{ number: 0, personality: 'clerk', actions, runs }] };
};

const FILES = [{ name: 'notes.txt', sha256: 'uploaded' }];
const PHOTO = [{ name: 'chart.png', sha256: 'uploaded' }];
const twiceInChannel = (files, flagged = FLAGGED) => [
  { ...flagged, inChannel: true, posts: [30, 60], files, arrived: files },
];
const resentWithStatusAt = (statusTakenAt) => [
  { ...resentAt(DUE), posts: [30, DUE + 1], item: FLAGGED.item, statusTakenAt },
];
const OVERDUE = 25 + SCALED.overdueMs + OVERDUE_SLACK_MS + 1;
const decidedTogether = (result) => ({ groupDecisions: [{ number: 0, reason: 'together', size: 2, result }] });
const deletedAt = (time) => ({
  changes: [{ method: 'deleteMessage', token: 'own', chatId: 'chat', body: { message_id: 0 }, time }],
});
const unsent = (actions) => [
  { item: { amended: { id: 'obx_1' } } },
  {
    amends: 'obx_0',
    kind: 'deletion',
    proposed: {},
    posts: [],
    actions,
    item: { amends: { id: 'obx_0', kind: 'deletion' } },
  },
];

const later = { actions: [did('approve', 21, 22)] };
const frozenOnSlack = (id) => ({ platform: 'slack', freezes: [{ calling: [id], thawedAt: 55 }] });
const pause = (open) => ({ pauses: [{ from: 28, to: 90, open }] });

test.each([
  ['an approved post', [{}]],
  ['a post long after an approval that got no answer', [{ actions: [did('approve', 1, 2, UNANSWERED)] }]],
  ['a post after a revoke that got no answer', [{ actions: [...APPROVED, did('revoke', 21, 22, UNANSWERED)] }]],
  ['a post after a hold that may have come before the approval', [{ actions: [...APPROVED, did('hold', 9, 22)] }]],
  ['a flagged duplicate', [{ ...FLAGGED, posts: [30, 60] }]],
  [
    'a flagged item that is overtaken',
    [
      { ...FLAGGED, posts: [60] },
      { ...later, posts: [50] },
    ],
  ],
  ['a flagged second copy of a photo in a Telegram channel', twiceInChannel(PHOTO)],
  ['a flagged second copy of an album in a Telegram channel', twiceInChannel([...FILES, ...FILES])],
  ["a resend that began before the first copy's status arrived", resentWithStatusAt(DUE + 1), toldAt(50)],
  ['a call that the pause listed', [{ attempts: [25] }], pause(['obx_0'])],
  ["Slack's duplicate from a thawed host", [{ ...FLAGGED, posts: [50, 71] }], frozenOnSlack('obx_0')],
  ['one resend, once a person has had time to answer', [resentAt(DUE)], toldAt(50)],
  ['one approval from a card that was tapped twice', [tapped(1, {}, {})]],
  ['a verdict that the model gave', [PASSED], replied('pass')],
  ['posts that keep to the rate', [{}, { ...later, posts: [80] }], { platform: 'slack' }],
  ['a post with its files', [{ files: FILES, arrived: FILES }]],
  ['an overdue post that was approved since its time', [{ sendAt: 15, attempts: [OVERDUE], posts: [OVERDUE] }]],
  ['an approved deletion', unsent([did('approve', 40, 50)]), deletedAt(60)],
  ['an approved tool call that runs once', [], toolCall(APPROVED, 30)],
  ['a tool call whose claim raced the revoke', [], toolCall([...APPROVED, did('revoke', 25, 35)], 30)],
])('the checker accepts %s', (_what, drafts, more) => {
  expect(kindsFound(drafts, more)).toEqual([]);
});

test.each([
  ['a post with no approval', 'unapproved', [{ actions: [] }]],
  ['a post after a refused approval', 'unapproved', [{ actions: [did('approve', 10, 20, { result: 'refused' })] }]],
  ['a post before its approval', 'unapproved', [{ posts: [5] }]],
  ['a post after a revoke that raced the approval', 'unapproved', [{ actions: [...APPROVED, did('revoke', 9, 19)] }]],
  ['a revoke that was acknowledged after the post', 'unapproved', [{ actions: [...APPROVED, did('revoke', 40, 50)] }]],
  [
    'a post of an edit that nobody approved',
    'unapproved',
    [{ wording: 1, actions: [...APPROVED, did('edit', 9, 19, { wording: 1 })] }],
  ],
  ["another bot's post", 'wrong bot', [{ token: 'other' }]],
  ['an acknowledged draft that is gone', 'lost', [{ item: null }]],
  ['a forgotten approval', 'lost', [{ posts: [], item: { state: 'awaiting_approval' } }]],
  ['"sent" with no post', 'lost', [{ posts: [] }]],
  ['an unflagged duplicate', 'duplicate', [{ posts: [30, 60] }]],
  ['a duplicate that was flagged too late', 'duplicate', [{ ...FLAGGED, posts: [30, 35] }]],
  ['two duplicates on one flag', 'duplicate', [{ ...FLAGGED, posts: [30, 60, 70] }]],
  [
    'a flagged duplicate on Slack that no freeze caught',
    'duplicate',
    [{ ...FLAGGED, posts: [30, 60] }],
    frozenOnSlack('other'),
  ],
  ['an unflagged item that is overtaken', 'reordered', [{ posts: [60] }, { ...later, posts: [50] }]],
  ['a call that the pause did not list', 'paused', [{ attempts: [25] }], pause([])],
  ['an attempt opened in a pause', 'paused', [{ attempts: [29] }], pause(['obx_0'])],
  ['any second copy of a text in a Telegram channel', 'duplicate', twiceInChannel()],
  ['any second copy of one document in a Telegram channel', 'duplicate', twiceInChannel(FILES)],
  ['an unflagged second copy of a photo in a Telegram channel', 'duplicate', twiceInChannel(PHOTO, {})],
  ["a resend after the first copy's status had arrived", 'duplicate', resentWithStatusAt(DUE - 1), toldAt(50)],
  ['a second automatic resend', 'duplicate', [resentAt(DUE, 2 * DUE)], toldAt(50)],
  ['a resend that nobody was told of', 'untold', [resentAt(DUE)]],
  ['a resend too soon after the notice', 'untold', [resentAt(DUE)], toldAt(51)],
  ['an approval from a stale card', 'stale card', [tapped(1, { stale: true })]],
  ['two approvals from one card', 'stale card', [tapped(2, {}, {})]],
  ['a tap that approved half of its drafts', 'half a group', [tapped(1, { together: ['obx_0', 'obx_1'] }), {}]],
  ['a post of other words than the card showed', 'unapproved', [{ actions: [did('approve', 10, 20, { wording: 1 })] }]],
  ['a PASS from a model that failed', 'wrong verdict', [PASSED], replied('server-error')],
  ['a review that was skipped', 'wrong verdict', [{ reviewed: true }]],
  ['posts that break the rate', 'too fast', [{}, { ...later, posts: [70] }], { platform: 'slack' }],
  ['a file with other bytes', 'wrong file', [{ files: FILES, arrived: [{ sha256: 'other' }] }]],
  ['"sent" without its file', 'lost', [{ files: FILES }]],
  ['a post before its time', 'early', [{ sendAt: 31 }]],
  ['an overdue post that nobody was asked about', 'late', [{ sendAt: 25, attempts: [OVERDUE], posts: [OVERDUE] }]],
  ['an approval after its time with no question', 'late', [{ sendAt: 5 }]],
  [
    'a decision that was taken on half a group',
    'half a group',
    [{ rows: [{ cause: 'together' }] }],
    decidedTogether('unknown'),
  ],
  [
    'a deletion that was stored for only one of two posts',
    'half a group',
    [
      ...unsent([did('approve', 40, 50)]),
      { number: 1, amends: 'obx_9', proposed: UNANSWERED, actions: [], posts: [], item: null },
    ],
    deletedAt(60),
  ],
  ['a deletion that nobody proposed', 'unapproved change', [{}], deletedAt(60)],
  ['a deletion before its approval', 'unapproved change', unsent([did('approve', 70, 80)]), deletedAt(60)],
  ['a tool call that runs twice', 'ran twice', [], toolCall(APPROVED, 30, 40)],
  ['a tool call that runs before its approval', 'ran unapproved', [], toolCall(APPROVED, 5)],
  ['a tool call that runs after a revoke', 'ran unapproved', [], toolCall([...APPROVED, did('revoke', 21, 22)], 30)],
  ['a tool call that runs in a pause', 'paused', [], { ...toolCall(APPROVED, 30), ...pause([]) }],
])('the checker finds %s', (_what, kind, drafts, more) => {
  expect(kindsFound(drafts, more)).toEqual([kind]);
});

test.each([
  ['a summary behind ten cards', { cards: 10, summary: true }, 0],
  ['ten cards and no summary', { cards: 10, summary: false }, 2],
  ['a summary behind nine cards', { cards: 9, summary: true }, 3],
  ['cards of an earlier round', { cards: 12, summary: true, round: 2 }, 12],
])(
  'of twelve waiting drafts, with %s, the checker counts the untold',
  (_what, { cards, summary, round = 1 }, count) => {
    const from = { platform: 'slack', token: 'own', personality: 'writer' };
    const waiting = Array.from({ length: 12 }, (_, id) => ({ ...from, item: { id, revision: 1, round } }));
    const sent = waiting.slice(0, cards).map(({ item }) => [item.id, [{ revision: 1, round: 1 }]]);
    const inbox = { cards: new Map(sent), groupCards: new Map(), tooLong: new Set(), summaries: summary ? [from] : [] };
    expect(unannounced(waiting, inbox)).toHaveLength(count);
  },
);

test.each([
  ['both of them', { places: 0b11, time: 20 }, []],
  ['only the first', { places: 0b01, time: 20 }, ['b']],
  ['both, before their present round', { places: 0b11, time: 5 }, ['a', 'b']],
])("of a group's two waiting drafts, with a card for %s, the checker names the untold", (_what, card, untold) => {
  const group = ['a', 'b'];
  const waiting = group.map((id) => ({ platform: 'slack', group, item: { id, groupId: 'grp', updatedAt: 10 } }));
  const inbox = { cards: new Map(), groupCards: new Map([['grp', [card]]]), tooLong: new Set(), summaries: [] };
  expect(unannounced(waiting, inbox).map(({ item }) => item.id)).toEqual(untold);
});

test.each(Object.entries(GUARDS))('the guard "%s" is still where a run would remove it', (_name, guard) => {
  expect(() => patched(guard)).not.toThrow();
});

// The checker on made-up records of one chat. `npm run chaos -- --without each` tries it on real broken gateways.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';
import { check } from './check.ts';
import { GUARDS } from './guards.ts';
import { textOf } from './texts.ts';

const did = (action, start, end, more = {}) => ({ action, start, end, revision: 1, result: 'acknowledged', ...more });
const APPROVED = [did('approve', 10, 20)];
const UNANSWERED = { result: 'unknown' };
const FLAGGED = { attempts: [25], unknown: [40], item: { possibleDuplicate: true } };

/** Each draft is approved at 10–20, posted at 30 and ends "sent", unless it says otherwise. */
function kindsFound(drafts, { platform = 'telegram', ...more } = {}) {
  const standIn = { requests: [], posts: [] };
  const records = { drafts: [], items: [], ledger: [], faults: [], freezes: [], pauses: [], stuck: [], crashes: [] };
  for (const [number, draft] of drafts.entries()) {
    const { actions = APPROVED, posts = [30], attempts = [], unknown = [], token = 'own', wording = 0, item } = draft;
    const [id, text] = [`obx_${number}`, textOf(number, wording, 3)];
    records.drafts.push({ id, number, platform, bot: 'bot', token: 'own', chat: 'chat', words: 3, actions });
    if (item !== null) records.items.push({ id, text, state: 'sent', revision: 1, ...item });
    for (const at of attempts) records.ledger.push({ itemId: id, code: 'delivery.attempt', cause: 'attempt 1', at });
    for (const at of unknown) records.ledger.push({ itemId: id, code: 'delivery.unknown', at });
    for (const time of posts) {
      const request = { posting: true, token, chatId: 'chat', time };
      standIn.requests.push(request);
      standIn.posts.push({ request, text, time });
    }
  }
  return check({ ...records, standIns: { [platform]: standIn }, ...more }).findings.map(({ kind }) => kind);
}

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
  ['a call that the pause listed', [{ attempts: [25] }], pause(['obx_0'])],
  ["Slack's duplicate from a thawed host", [{ ...FLAGGED, posts: [50, 71] }], frozenOnSlack('obx_0')],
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
])('the checker finds %s', (_what, kind, drafts, more) => {
  expect(kindsFound(drafts, more)).toEqual([kind]);
});

test.each(Object.entries(GUARDS))('the guard "%s" is still where a run would remove it', (_name, { file, text }) => {
  expect(readFileSync(packagePath(file), 'utf8').split(text)).toHaveLength(2);
});

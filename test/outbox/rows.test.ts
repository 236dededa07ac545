// What is stored depends on the order of a row's fields, so these rows are written out in full.
import { expect, test } from 'vitest';
import { decodeItem } from '../../queues/item-row.ts';
import { readItem } from '../../queues/items.ts';
import { decodeRevision, encodeRevision } from '../../queues/revision-row.ts';
import { DAY } from '../../shared/limits.ts';
import { SENT, startIdleWorld } from '../support/by-hand.ts';

const ID = 'obx_00000000000000aa';
const ROW = [
  ...['writer', 'awaiting_approval', 2, 3, '1798940200957125', 4, 0, ['5-0']],
  ['tg', 'telegram', '-100', 'news', null, { thread: '6' }],
  ['hash', null, { subject: 'Hi' }],
  ['gated', 'route', 'owner', 'reviewer'],
  [7, 9e12],
  ['cards', false],
  ['ann', 8, 'approved hash', 9, ['route']],
  'bob',
  [10, '11', { part: 1 }, 'told'],
  [
    [1, 2, 3, 'sent', 12, 13, ['14', 'https://t.me/c/1/14']],
    [2, 2, 4, 'unknown', 15, null, null, { cause: 'reset' }],
  ],
  { groupId: 'grp_1', agent: { note: 'note' } },
];
const ITEM = {
  id: ID,
  personality: 'writer',
  state: 'awaiting_approval',
  round: 2,
  revision: 3,
  order: '1798940200957125',
  updatedAt: 4,
  partsSent: 0,
  auditIds: ['5-0'],
  action: { kind: 'post', bot: 'tg', platform: 'telegram', chat: '-100', name: 'news', thread: '6' },
  content: { hash: 'hash', parts: 1, subject: 'Hi' },
  gate: { rule: 'gated', route: 'route', owner: 'owner', reviewer: 'reviewer' },
  waiting: { since: 7, expiresAt: 9e12 },
  card: { bot: 'cards', due: false },
  approval: { by: 'ann', at: 8, hash: 'approved hash', expiresAt: 9, routes: ['route'] },
  decidedBy: 'bob',
  delivery: { claimedAt: 10, position: '11', claim: { part: 1 }, redelivery: 'told' },
  attempts: [
    {
      ...{ number: 1, revision: 2, part: 3, outcome: 'sent', startedAt: 12, endedAt: 13 },
      receipt: { messageId: '14', url: 'https://t.me/c/1/14' },
    },
    { number: 2, revision: 2, part: 4, outcome: 'unknown', startedAt: 15, cause: 'reset' },
  ],
  groupId: 'grp_1',
  agent: { note: 'note' },
};

test('each place in a row is one field of the item', () => {
  expect(decodeItem(ID, JSON.stringify(ROW))).toStrictEqual(ITEM);
});

test('a script that changes one field of a row keeps all the others', async () => {
  const { store } = await startIdleWorld();
  const row = ROW.with(12, null).with(15, [...ROW[15], { doubt: { since: 16 } }]);
  await store.read((redis) => redis.set(store.key(`item:${ID}`), JSON.stringify(row)));
  await store.run('told', { id: ID, round: 2 });
  const { card: _card, ...rest } = ITEM;
  const doubt = { since: 16, toldAt: expect.any(Number) };
  expect(await readItem(store, ID)).toStrictEqual({ ...rest, delivery: { ...ITEM.delivery, doubt } });
});

test('an item is an object while it is in a lane, and a row before and after', async () => {
  const world = await startIdleWorld();
  const opening = async ({ id }) => (await world.store.read((redis) => redis.get(world.store.key(`item:${id}`))))[0];
  const item = await world.draft();
  expect([await opening(item), await opening(await world.approve(item))]).toEqual(['[', '{']);
  expect(await opening(await world.attempt(item, SENT))).toBe('[');
});

test.each([
  ['[1,"hash","text"]', { createdAt: 1, hash: 'hash', source: { text: 'text' } }],
  [
    '[1,"hash","",{"author":"ann","options":{"subject":"Hi"}}]',
    { createdAt: 1, hash: 'hash', author: 'ann', source: { text: '', subject: 'Hi' } },
  ],
])('a revision is stored as %s', (json, revision) => {
  expect(encodeRevision(revision)).toBe(json);
  expect(decodeRevision(json)).toStrictEqual(revision);
});

test.each([null, '', 'null', '7', '"text"', '{}', '[]', '["writer","sent"'])('%j is no row', (json) => {
  expect([decodeItem(ID, json), decodeRevision(json)]).toEqual([undefined, undefined]);
});

test("a text's entry among the repeats expires unless it is one waiting item's current text", async () => {
  const world = await startIdleWorld();
  const daysLeft = async ({ contentHash }) => {
    const ms = await world.store.read((redis) => redis.pttl(world.store.key(`repeats:${contentHash.slice(0, 24)}`)));
    return ms < 0 ? ms : Math.round(ms / DAY);
  };
  const first = await world.draft('first');
  expect(await daysLeft(first)).toBe(-1);
  const { item: edited } = await world.person.edit({ id: first.id, body: 'second' });
  expect([await daysLeft(first), await daysLeft(edited)]).toEqual([100, -1]);
  await world.person.decide({ id: first.id, revision: 2, decision: 'reject' });
  expect(await daysLeft(edited)).toBe(1);
});

test("an item's key that holds another item is set aside, and not claimed", async () => {
  const world = await startIdleWorld();
  const { id } = await world.approved();
  const key = world.store.key(`item:${id}`);
  await world.store.read(async (redis) => redis.set(key, (await redis.get(key)).replace(id, ID)));
  expect(await world.claim()).toBeUndefined();
  expect(await world.store.read((redis) => redis.smembers(world.store.key('malformed')))).toEqual([id]);
});

import { expect, test } from 'vitest';
import { readUpTo } from '../../shared/api/pages.ts';
import { DAY } from '../../shared/limits.ts';
import { SENT, startIdleWorld } from '../support/by-hand.ts';
import { bot, CHAT } from '../support/world.ts';

const finder = (world) => async (query) => {
  const read = (place) => world.person.list({ ...query, text: true, ...place, limit: 3 });
  return (await readUpTo(1000, read, (page) => page.items)).entries.map(({ text }) => text);
};

test('words are found in the current text or subject, in any case and script, whatever the state', async () => {
  const world = await startIdleWorld({ settings: bot('email.accounts.0', 'mail', 'writer', {}) });
  const find = finder(world);
  await Promise.all(
    Array.from({ length: 60 }, (_, n) => world.draft(`filler ${n} ${'x'.repeat(n < 55 ? 60_000 : 1)}`)),
  );
  await world.attempt(await world.approved('The Zebra "crossing"/opens'), SENT);
  await world.draft('ПРИВЕТ, cafe\u0301 東京タワー');
  await world.draft('see above', { platform: 'email', target: 'a@example.com', subject: 'Quarterly zebras' });
  await world.person.edit({ id: (await world.draft('an okapi')).id, body: 'a giraffe' });

  expect(await find({ q: 'zebra' })).toEqual(['see above', 'The Zebra "crossing"/opens']);
  expect(await find({ q: 'OPENS zebra' })).toHaveLength(1);
  expect(await find({ q: '"the zebra"' })).toHaveLength(1);
  expect(await find({ q: '"zebra the"' })).toEqual([]);
  expect(await find({ q: 'zebra', state: 'sent' })).toHaveLength(1);
  for (const q of ['привет', 'CAFÉ', '東京']) expect(await find({ q })).toHaveLength(1);
  expect([await find({ q: 'okapi' }), await find({ q: 'giraffe' })]).toEqual([[], ['a giraffe']]);
  await world.draft('Our **busiest** month: Q&amp;A', { format: 'markdown' });
  for (const q of ['"our busiest month"', 'q&a', '**busiest**']) expect(await find({ q }), q).toHaveLength(1);
  expect(await find({ q: 'source' })).toEqual([]);
  expect(
    (await world.as({ name: 'key:o', role: 'agent', personalities: ['reviewed'] }).list({ q: 'zebra' })).items,
  ).toEqual([]);
});

test('a word is found however its letters are cased or composed', async () => {
  const world = await startIdleWorld();
  const find = finder(world);
  const spellings = {
    макдональдс: 'МакДональдс',
    ΟΔΌΣ: 'οδ\u1f79ς',
    istanbul: 'İSTANBUL',
    ışık: 'IŞIK',
    KAPI: 'kapı',
    "don't": 'Don’t',
    'it’s': "It's",
    straße: 'STRAẞE',
    việt: 'Viê\u0323t',
    'ẹ\u0301kọ': 'É\u0323KỌ',
    한국어: '한국어'.normalize('NFD'),
    'مد\u064e\u0651ة': 'مد\u0651\u064eة',
    '\u0915\u093cलम': '\u0958लम',
    '300k': '300\u212a',
    'a/b\\c': 'A/B\\C',
    aab: 'aAaAB',
    '🦓': 'a 🦓',
  };
  for (const text of Object.values(spellings)) await world.draft(text);
  for (const [q, text] of Object.entries(spellings)) expect(await find({ q }), q).toEqual([text]);
  expect(await find({ q: '\ud800' })).toEqual([]);
});

test('a list is filtered by dates, decider, event and a bare chat, in either order; sent is by time sent', async () => {
  const world = await startIdleWorld();
  const find = finder(world);
  const drafts = [];
  for (const n of [0, 1, 2, 3, 4])
    drafts.push(await world.draft(`${n}`, { eventId: `release/${n % 2}`, target: n === 4 ? '@News' : CHAT }));
  expect(await find({ order: 'oldest' })).toEqual(['0', '1', '2', '3', '4']);

  await world.attempt(await world.approve(drafts[2]), SENT);
  world.shift(DAY);
  const between = await world.store.now();
  const ann = world.as({ name: 'key:Ann', role: 'approver' });
  await world.attempt((await ann.decide({ id: drafts[0].id, decision: 'approve' })).item, SENT);

  expect(await find({ state: 'sent' })).toEqual(['0', '2']);
  expect(await find({ state: 'all', since: between })).toEqual(['0']);
  expect(await find({ state: 'all', until: between, order: 'oldest' })).toEqual(['1', '3', '4', '2']);
  expect([await find({ decidedBy: 'ann' }), await find({ decidedBy: 'an' })]).toEqual([['0'], []]);
  expect(await find({ eventId: 'release/1' })).toEqual(['3', '1']);
  expect(await find({ target: '@news' })).toEqual(['4']);
});

import { describe, expect, test, vi } from 'vitest';
import { HOUR } from '../../shared/limits.ts';
import { bot, CHAT, eventually, GATED, UNGATED } from '../support/world.ts';
import { APPROVE, cardsSettled, PLATFORMS, REJECT, startChats } from './chats.ts';

const CARDS_ONLY = { roles: ['cards'] };
const REJECT_ALL = '❌ Reject all waiting';

/** `writer` and `other`, whose cards come through the same bot. */
async function startTwo(platform, options = {}) {
  const { world, chat } = await startChats(platform, {
    ...CARDS_ONLY,
    ...options,
    settings: ({ telegram }) => ({
      ...bot('telegram.bots.1', 'tg2', 'other', { token: '777:other', apiRoot: telegram.url }),
      [`channel_filter.${platform}.cardBot`]: platform === 'slack' ? 'sl' : 'tg',
      ...options.settings,
    }),
    files: { 'messaging.json': '{"writer":["*"],"other":["*"]}', 'personalities/other/config.yaml': GATED },
  });
  const other = world.as({ name: 'key:other', role: 'agent', personalities: ['other'] });
  const draftAsOther = async (body) => (await other.propose({ platform: 'telegram', target: CHAT, body })).item;
  return { world, chat, draftAsOther };
}

async function flood(chat, count, from = 0) {
  const items = [];
  while (items.length < count) items.push(await chat.draft(`draft ${from + items.length}`));
  return items;
}

const summaries = (chat) => chat.cards().filter((card) => /^writer has \d+ more/.test(chat.text(card)));
const drafts = (chat) => chat.cards().map(chat.draftOn).filter(Boolean);

describe.each(PLATFORMS)('on %s', (platform) => {
  test('past ten cards one summary counts the rest, and each decision brings the next card until none is left', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const items = await flood(chat, 13);
    await cardsSettled(world);
    expect(chat.cards()).toHaveLength(11);
    const [summary] = summaries(chat);
    expect(chat.text(summary)).toMatch(/^writer has 3 more drafts waiting\n/);

    await chat.tap(await chat.card(1), REJECT);
    await chat.shows(summary, /^writer has 2 more drafts waiting\n/);
    expect(drafts(chat).slice(10)).toEqual(['draft 10']);
    await world.approve(items[11]);
    await chat.shows(summary, /^writer has 1 more draft waiting\n/);
    await world.person.decide({ id: items[1].id, decision: 'hold', reason: 'later' });
    await chat.shows(summary, /now has its own card, or is decided/);
    expect(chat.labels(summary)).toEqual([]);
    expect(drafts(chat).slice(11).sort()).toEqual(['draft 1', 'draft 12']);
  });

  test("the summary's button rejects what the personality had waiting, and only once that is confirmed", async () => {
    const { world, chat, draftAsOther } = await startTwo(platform);
    await flood(chat, 25);
    const others = await draftAsOther('not mine');
    await cardsSettled(world);
    const [summary] = summaries(chat);
    const waiting = async () => (await world.person.list({})).items.map(({ id }) => id);
    expect(await chat.refusalOf(summary, chat.dataOf(summary, REJECT_ALL), chat.stranger)).toMatch(
      /^Only the operator/,
    );

    await chat.tap(summary, REJECT_ALL);
    const cancelled = await chat.card(13);
    const confirm = chat.dataOf(cancelled, 'Reject all 25');
    expect(chat.text(cancelled)).toMatch(/^Reject the 25 drafts that writer has waiting\?/);
    expect(await chat.refusalOf(cancelled, confirm, chat.stranger)).toMatch(/^Only the operator/);
    await chat.tap(cancelled, 'Cancel');
    expect(await chat.refusalOf(cancelled, confirm)).toMatch(/has been answered/);
    expect(await waiting()).toHaveLength(26);

    await chat.tap(summary, REJECT_ALL);
    const question = await chat.card(14);
    world.shift(1000);
    const later = await chat.draft('after the question');
    await chat.tap(question, 'Reject all 25');
    await chat.shows(question, /^Rejected 25 drafts from writer\.$/);
    expect(await waiting()).toEqual([later.id, others.id]);
    await cardsSettled(world);
    expect(chat.text(await chat.card(1))).toMatch(/Rejected by @owner$/);
    expect(drafts(chat).slice(11)).toEqual(['after the question']);
    expect(chat.labels(summary)).toEqual([]);
  });
});

test("1,000 drafts cost eleven messages, and another personality's card passes them", async () => {
  const { world, chat, draftAsOther } = await startTwo('telegram', {
    roles: [],
    settings: { 'limits.pendingPerPersonality': 1000 },
  });
  await Promise.all(Array.from({ length: 20 }, (_, batch) => flood(chat, 50, 50 * batch)));
  await draftAsOther('urgent');
  const scripts = vi.spyOn(world.store, 'run');
  await world.start(['cards']);
  await eventually(() => expect(chat.text(summaries(chat)[0])).toMatch(/^writer has 990 more/), 40_000);
  await cardsSettled(world);
  expect(chat.cards()).toHaveLength(12);
  expect(drafts(chat).indexOf('urgent')).toBeLessThanOrEqual(2);
  // Only a draft that gets a card takes a turn in the lane.
  expect(scripts.mock.calls.filter(([name]) => name === 'cards/done').length).toBeLessThan(50);
}, 60_000);

test('the host that stores a draft sends its card with no job, and another host is woken by one', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const queue = await world.store.jobs.queue('cards-tg');
  const jobs = vi.spyOn(queue, 'add');
  await flood(chat, 2);
  await chat.card(2);
  expect(jobs).not.toHaveBeenCalled();
  const other = await world.addHost({ roles: [] });
  await other.agent.propose({ to: `telegram:${CHAT}`, body: 'from elsewhere' });
  expect(chat.draftOn(await chat.card(3))).toBe('from elsewhere');
});

test('a summary comes after the ten cards, however slowly those go', async () => {
  const { world, chat } = await startChats('telegram', { roles: [] });
  await flood(chat, 11);
  world.telegram.failNext({ kind: 'rate-limit', retryAfterMs: 1000 });
  await world.start(['cards']);
  expect(chat.text(await chat.card(11))).toMatch(/^writer has 1 more/);
});

test('a failed and an unconfirmed post get their cards while drafts wait behind a summary', async () => {
  const { world, chat } = await startChats('telegram');
  const items = await flood(chat, 14);
  await cardsSettled(world);
  for (const [index, kind] of ['error', 'server-error'].entries()) {
    chat.failPosts({ kind });
    await world.approve(items[12 + index]);
    await chat.shows(await chat.card(12 + index), kind === 'error' ? /Failed — / : /Unconfirmed — /);
  }
});

test('a flood of failures has a summary of its own', async () => {
  const { world, chat } = await startChats('telegram', { files: { 'personalities/writer/config.yaml': UNGATED } });
  chat.failPosts({ kind: 'error' });
  const items = await flood(chat, 12);
  await world.until(items[11], 'failed');
  await cardsSettled(world);
  expect(summaries(chat).map(chat.text)).toEqual([expect.stringMatching(/^writer has 2 more failed items\n/)]);
  await chat.tap(await chat.card(1), REJECT);
  expect(chat.draftOn(await chat.card(12))).toBe('draft 10');
});

test('an edited draft gets its new card at once, though others wait for theirs', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const [first] = await flood(chat, 12);
  await cardsSettled(world);
  await world.person.edit({ id: first.id, body: 'edited' });
  await cardsSettled(world);
  expect(drafts(chat).slice(10)).toEqual(['edited']);
});

test('a summary that is over an hour old is sent anew when more drafts come', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  await flood(chat, 11);
  await cardsSettled(world);
  const [old] = summaries(chat);
  world.shift(2 * HOUR);
  await flood(chat, 1, 11);
  await cardsSettled(world);
  expect(chat.text(old)).toBe('A newer summary replaces this one.');
  expect(summaries(chat).map(chat.text)).toEqual([expect.stringMatching(/^writer has 2 more/)]);
});

test('drafts that were decided while an approver was off the list do not keep their places', async () => {
  const key = 'channel_filter.telegram.approverUserIds';
  const { world, chat } = await startChats('telegram', { ...CARDS_ONLY, settings: { [key]: 1002 } });
  const items = await flood(chat, 10);
  await cardsSettled(world);
  await world.set({ [key]: undefined });
  for (const { id } of items) await world.person.decide({ id, decision: 'reject' });
  await cardsSettled(world);
  await world.set({ [key]: 1002 });
  await chat.draft('new');
  const card = await chat.card(11, chat.second);
  expect(chat.draftOn(card)).toBe('new');
  expect(chat.labels(card).flat()).toContain(APPROVE);
});

import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../shared/limits.ts';
import { CHAT, eventually, SLACK_CHANNEL } from '../support/world.ts';
import { APPROVE, cardsSettled, PLATFORMS, ROLES, startChats } from './chats.ts';

const SECOND_CHAT = '-1009';
const TO = [`telegram:${CHAT}`, `telegram:${SECOND_CHAT}`, `slack:${SLACK_CHANNEL}`];

describe.each(PLATFORMS)('on %s', (platform) => {
  const oneBot = { [`channel_filter.${platform}.cardBot`]: platform === 'slack' ? 'sl' : 'tg' };

  test('a group is one card: edited as one, approved in part, with an outcome for each', async () => {
    const { world, chat } = await startChats(platform, { settings: oneBot });
    world.telegram.failWith(({ posting, chatId }) =>
      posting && chatId === SECOND_CHAT ? { kind: 'error' } : undefined,
    );
    const { items } = await world.agent.propose({ to: TO, body: 'first' });
    const first = await chat.card();
    expect(chat.text(first)).toMatch(
      /^writer wants to post to 3 destinations — revision 1\n1\. .*\n2\. .*\n3\. .*\n\nfirst$/,
    );
    const stale = chat.dataOf(first, `${APPROVE} (all)`);
    await chat.reply(first, '✏️ Edit (all)', 'second');
    await chat.shows(first, /Superseded by revision 2$/);
    expect(await chat.refusalOf(first, stale)).toMatch(/^Superseded/);

    const card = await chat.card(2);
    const approveAll = chat.dataOf(card, `${APPROVE} (all)`);
    await chat.tap(
      card,
      chat
        .labels(card)
        .flat()
        .find((label) => label.startsWith('☑️ 3.')),
    );
    await chat.offers(card, `${APPROVE} (2 of 3)`);
    expect(await chat.refusalOf(card, approveAll)).toMatch(/^Nothing changed/);
    await chat.tap(card, `${APPROVE} (2 of 3)`);
    await chat.shows(card, /\n1\. .*: Sent .*\n2\. .*: Failed.*\n3\. .*: Left out, and still waiting$/);
    expect((await world.item(items[2])).state).toBe('awaiting_approval');

    const failed = await chat.card(3);
    expect(chat.text(failed)).toMatch(new RegExp(`^writer wants to post to .*telegram:${SECOND_CHAT}`));
    world.telegram.failWith(() => undefined);
    await chat.tap(failed, '🔁 Retry');
    await chat.tap(card, '❌ Reject (1 of 3)');
    await chat.shows(card, /\n1\. .*: Sent .*\n2\. .*: Sent .*\n3\. .*: Rejected by @owner$/);
    await cardsSettled(world);
    expect(chat.cards()).toHaveLength(3);
    const posted = [...world.telegram.posts, ...world.slack.posts].filter(({ text }) => text === 'second');
    expect(posted.map(({ chatId }) => chatId)).toEqual([CHAT, SECOND_CHAT]);
  });

  test('a group has a preview for each rendering, is held as one, and works with no record of its card', async () => {
    const { world, chat } = await startChats(platform, { roles: ['cards'], settings: oneBot });
    const { items } = await world.agent.propose({ to: TO, body: 'same' });
    await chat.reply(await chat.card(), '⏸ Hold (all)', 'wait');
    await chat.shows(await chat.card(2), /\n\nOn hold for @owner — wait$/);

    await world.gateway.stop();
    await world.person.edit({ id: items[2].id, body: 'other words' });
    await world.person.decideSeveral({
      decision: 'hold',
      reason: 'again',
      items: items.slice(0, 2).map(({ id }) => ({ id, revision: 1 })),
    });
    await world.start(['cards']);
    const card = await chat.card(3);
    expect(chat.text(card)).toMatch(/Preview for 1, 2:\s+same\s+Preview for 3:\s+other words/);
    await cardsSettled(world);
    await world.store.read((redis) => redis.del(world.store.key(`cards:${items[0].groupId}`)));
    await chat.tap(card, `${APPROVE} (all)`);
    await chat.tap(await chat.card(4), 'Lift the hold and approve');
    for (const item of items) await world.until(item, 'approved');
  });

  test("a group's scheduled posts can be revoked, moved or sent now while a left-out destination waits", async () => {
    const { world, chat } = await startChats(platform, { settings: oneBot });
    const { items } = await world.agent.propose({
      to: TO,
      body: 'soon',
      sendAt: new Date(Date.now() + DAY).toISOString(),
    });
    const card = await chat.card();
    await chat.tap(card, `☑️ 3. slack:${SLACK_CHANNEL}`);
    await chat.offers(card, '✅ Approve & schedule (2 of 3)');
    await chat.tap(card, '✅ Approve & schedule (2 of 3)');
    await chat.offers(card, '↩️ Revoke (2 of 3)');
    await chat.offers(card, '🕒 Move (2 of 3)');
    await chat.tap(card, '⏩ Send now (2 of 3)');
    const question = await chat.card(2);
    expect(chat.text(question)).toMatch(/^Send now: the draft for telegram:\S+, telegram:-1009\?\s+It goes now/);
    await chat.tap(question, 'Approve and send now');
    await chat.offers(await chat.card(3), '✏️ Correct (all)');
    for (const item of items.slice(0, 2)) await world.until(item, 'sent');
    expect(await world.item(items[2])).toMatchObject({ state: 'awaiting_approval', revision: 1 });
  });

  test('a confirmation sends nothing once one of its destinations has been left out', async () => {
    const { world, chat } = await startChats(platform, { settings: oneBot });
    const sendAt = new Date(Date.now() + DAY).toISOString();
    const { items } = await world.agent.propose({ to: TO, body: 'soon', sendAt });
    const card = await chat.card();
    await chat.tap(card, '⏩ Send now (all)');
    const question = await chat.card(2);
    await chat.tap(card, `☑️ 3. slack:${SLACK_CHANNEL}`);
    await chat.offers(card, '⏩ Send now (2 of 3)');
    const confirm = chat.dataOf(question, 'Approve and send now');
    expect(await chat.refusalOf(question, confirm)).toMatch(/^Nothing changed: you have since left out/);
    for (const item of items) expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 1 });
  });

  test('a time is typed, shown with its zone, moved and revoked, and one that has passed asks first', async () => {
    const { world, chat } = await startChats(platform, { settings: { timezone: 'Asia/Tokyo' } });
    const item = await chat.draft();
    const first = await chat.card();
    expect(await chat.reply(first, '🕒 Send later', 'whenever')).toMatch(/whenever/);
    await chat.reply(first, '🕒 Send later', 'tomorrow 23:00');
    const timed = await chat.card(2);
    expect(chat.text(timed)).toMatch(/\nSend at: .*, 23:00 Asia\/Tokyo\n/);
    expect(new Date((await world.item(item)).sendAt).toISOString()).toContain('T14:00');
    await chat.tap(timed, '✅ Approve & schedule');
    await chat.shows(timed, /Approved by @owner — goes out .*23:00 Asia\/Tokyo$/);
    await chat.reply(timed, '🕒 Move', 'tomorrow 22:00');
    const moved = await chat.card(3);
    await chat.tap(moved, '✅ Approve & schedule');
    await chat.offers(moved, '↩️ Revoke');
    await chat.tap(moved, '↩️ Revoke');

    const late = await chat.card(4);
    world.shift(2 * DAY + HOUR);
    await chat.tap(late, '✅ Approve & schedule');
    const question = await chat.card(5);
    expect(chat.text(question)).toContain('22:00 Asia/Tokyo, which has passed');
    expect(chat.published()).toEqual([]);
    await chat.tap(question, 'Approve and send now');
    await world.until(item, 'sent');
  });

  test('a sent post is corrected, then unsent, each on a card of its own', async () => {
    const { chat } = await startChats(platform);
    await chat.draft('It ships on Monday.');
    const card = await chat.card();
    await chat.tap(card, APPROVE);
    await chat.offers(card, '✏️ Correct');
    await chat.reply(card, '✏️ Correct', 'It ships on Tuesday.');
    const correction = await chat.card(2);
    expect(chat.text(correction)).toMatch(
      /^writer wants to correct a post in .*It ships on \[-Monday-\]\{\+Tuesday\+\}\./s,
    );
    expect(chat.published()).toEqual(['It ships on Monday.']);
    await chat.tap(correction, '✅ Approve & correct');
    await chat.shows(correction, /\n\nCorrected \d/);
    await chat.shows(card, /Corrected by obx_\w+\.$/);

    await chat.tap(card, '🗑 Unsend');
    await chat.tap(await chat.card(3), 'Propose deletion');
    const deletion = await chat.card(4);
    expect(chat.text(deletion)).toMatch(/To be deleted:\s+It ships on Tuesday\./);
    await chat.tap(deletion, '✅ Approve & unsend');
    await chat.shows(card, /Unsent by obx_\w+\.$/);
    expect(chat.labels(card)).toEqual([]);
  });
});

test("a group's posts are corrected on one card, which shows the change to each", async () => {
  const { world, chat } = await startChats('telegram', { settings: { 'channel_filter.telegram.cardBot': 'tg' } });
  const { items } = await world.agent.propose({ to: TO.slice(0, 2), body: 'Monday' });
  await world.person.edit({ id: items[1].id, body: 'Sunday' });
  const cardWith = (label) =>
    eventually(() => chat.cards().find((one) => chat.labels(one).flat().includes(label)) ?? expect.fail());
  await eventually(() => expect(chat.text(chat.cards().at(-1))).toContain('Sunday'));
  await chat.tap(chat.cards().at(-1), `${APPROVE} (all)`);
  await chat.reply(await cardWith('✏️ Correct (all)'), '✏️ Correct (all)', 'Friday');
  const card = await cardWith('✅ Approve & correct (all)');
  expect(chat.text(card)).toMatch(/Preview for 1:.*\[-Monday-\].*Preview for 2:.*\[-Sunday-\]/s);
  await chat.tap(card, '✅ Approve & correct (all)');
  for (const item of items) await world.until(item, { amended: { kind: 'correction' } });
});

test('a revision that is approved before its card comes still gets one, which follows the post', async () => {
  const { world, chat } = await startChats('telegram');
  const { id } = await chat.draft('first');
  await cardsSettled(world);
  await world.gateway.stop();
  await world.approve((await world.person.edit({ id, body: 'second' })).item);
  await world.start(ROLES);
  await chat.shows(await chat.card(2), /second\n\nSent /);
  await chat.shows(await chat.card(1), /Superseded by revision 2$/);
});

test('a group of 20 that fills its message keeps its draft and buttons when one is left out', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  const to = Array.from({ length: 20 }, (_, nth) => `telegram:-10012345678${10 + nth}`);
  await world.agent.propose({ to, body: 'word '.repeat(520).trim() });
  const card = await chat.card();
  await chat.tap(card, `☑️ 2. ${to[1]}`);
  await chat.offers(card, `${APPROVE} (19 of 20)`);
  expect(chat.text(card)).toMatch(/word\n\n\(2\) Left out, and still waiting$/);
});

test('a group is one entry in a summary', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  for (let nth = 0; nth < 11; nth++) await world.agent.propose({ to: TO, body: `draft ${nth}` });
  await chat.shows(await chat.card(11), /^writer has 1 more draft waiting/);
});

test('a button for other words under the same revision approves nothing', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  const [kept, forgotten] = [await chat.draft('one'), await chat.draft('two')];
  await chat.card(2);
  await world.person.edit({ id: forgotten.id, body: 'words that a failover forgot' });
  const data = chat.dataOf(await chat.card(3), APPROVE).replace(forgotten.id, kept.id);
  await world.person.edit({ id: kept.id, body: 'other words' });
  await chat.card(4);
  const unrecorded = { token: chat.cards()[0].token, message: { chat: { id: 1001 }, message_id: 900 } };
  expect(await chat.refusalOf(unrecorded, data)).toMatch(/out of date/);
  expect(await world.item(kept)).toMatchObject({ revision: 2, state: 'awaiting_approval' });
});

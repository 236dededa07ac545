import { describe, expect, test } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { eventually, GATED, TELEGRAM_TOKEN } from '../support/world.ts';
import { APPROVE, cardsSettled, PLATFORMS, ROLES, startChats } from './chats.ts';

const TWO_PERSONALITIES = {
  'messaging.json': '{"writer":["*"],"other":["*"]}',
  'personalities/other/config.yaml': GATED,
};

describe.each(PLATFORMS)('on %s', (platform) => {
  const wayOf = ({ id }) => `${platform}:${id}`;

  test('people get the cards that they may decide, under their names, with no approver in the config', async () => {
    const settings = { [`channel_filter.${platform}.ownerUserId`]: undefined };
    const { world, chat } = await startChats(platform, { roles: ['cards'], settings, files: TWO_PERSONALITIES });
    const [ann, bob, eve] = [chat.owner, chat.second, chat.stranger];
    const early = await chat.draft('before anyone');
    await world.person.setPerson({ name: 'Eve', ways: [wayOf(eve)], personalities: ['other'] });
    await world.person.setPerson({ name: 'Ann Lee', ways: [wayOf(ann)] });
    await world.person.setPerson({ name: 'Bob Ray', ways: [wayOf(bob)], personalities: ['writer'] });
    const first = await chat.card();
    expect(await chat.refusalOf(first, chat.dataOf(first, '✏️ Edit'), eve)).toMatch(/may not decide/);

    await chat.reply(first, '⏸ Hold', 'bob ray: check the claim');
    const held = await chat.card(2);
    await chat.shows(held, /On hold for Bob Ray — check the claim$/);
    await chat.tap(held, APPROVE);
    const question = await chat.card(3);
    expect(await chat.refusalOf(question, chat.dataOf(question, 'Lift the hold and approve'))).toMatch(
      /Only they or an admin/,
    );
    expect((await world.item(early)).hold).toMatchObject({ person: 'bob-ray', by: 'Ann Lee' });

    await world.write(
      'personalities/writer/config.yaml',
      `${GATED}outbound_policy.approvals: 2\noutbound_policy.required_approvers: bob-ray\n`,
    );
    const item = await chat.draft('needs two');
    const card = await chat.card(4);
    await chat.shows(card, /Needs 2 approvals, including Bob Ray\.$/);
    const toast = await chat.tap(card, '✅ Vote to approve');
    if (platform === 'telegram') expect(toast).toMatch(/^Your vote is counted\./);
    await chat.shows(card, /1 vote so far: Ann Lee\. Needs 1 more: Bob Ray\.$/);
    expect(chat.labels(card)[0]).toEqual(['✅ You have voted', '❌ Reject']);
    const bobs = await eventually(
      () => chat.cards(bob).find((one) => chat.draftOn(one) === 'needs two') ?? expect.fail(),
    );
    await chat.offers(bobs, APPROVE);
    await chat.tap(bobs, APPROVE, bob);
    await chat.shows(card, /Approved by Ann Lee, Bob Ray — sending…$/);
    expect((await world.item(item)).votes.map(({ via }) => via)).toEqual([wayOf(ann), wayOf(bob)]);
    await cardsSettled(world);
    expect(chat.cards(eve)).toEqual([]);
  });

  test('removal and an end date stop taps, replies and cards, though the config lists the ids', async () => {
    const settings = {
      [`channel_filter.${platform}.approverUserIds`]: platform === 'slack' ? 'U1002, U1003' : '1002, 1003',
    };
    const { world, chat } = await startChats(platform, { roles: ['cards'], settings });
    await world.person.setPerson({ name: 'Ann', ways: [wayOf(chat.owner)] });
    await world.person.setPerson({
      name: 'Bob',
      ways: [wayOf(chat.second)],
      until: new Date(Date.now() + DAY).toISOString(),
    });
    const item = await chat.draft();
    const [anns, bobs] = [await chat.card(), await chat.card(1, chat.second)];
    const question = await chat.question(anns, '✏️ Edit');
    await world.person.removePerson({ name: 'Ann' });
    world.shift(2 * DAY);
    void chat.answer(chat.owner, question, 'mine');
    expect(await chat.refusalOf(anns, chat.dataOf(anns, APPROVE))).toMatch(/^Only the operator/);
    expect(await chat.refusalOf(bobs, chat.dataOf(bobs, APPROVE), chat.second)).toMatch(/^Only the operator/);
    await chat.draft('later');
    await chat.card(2, chat.stranger);
    await cardsSettled(world);
    expect([chat.cards(), chat.cards(chat.second)].map(({ length }) => length)).toEqual([1, 1]);
    expect(await world.item(item)).toMatchObject({ revision: 1, state: 'awaiting_approval' });
  });

  test("the bot answers commands within the sender's rights", async () => {
    const settings = { 'destinations.news.to': 'telegram:-1007' };
    const { world, chat } = await startChats(platform, { roles: ['cards'], settings, files: TWO_PERSONALITIES });
    const [admin, limited] = [chat.owner, chat.second];
    await world.person.setPerson({ name: 'Ann', role: 'admin', ways: [wayOf(admin)] });
    await world.person.setPerson({ name: 'Bob', ways: [wayOf(limited)], personalities: ['other'] });
    const item = await chat.draft('the secret launch');
    const paused = async () =>
      (await world.person.status({})).pauses.map(({ personality = 'all', by }) => `${personality} ${by}`);

    expect(await chat.command(limited, 'help')).toMatch(/^You are Bob, an approver for other\./);
    expect(await chat.command(limited, 'pending')).toBe('Nothing waits for a decision.');
    expect(await chat.command(admin, 'pending')).toContain(`• ${item.id} writer → `);
    expect(await chat.command(limited, 'pause writer')).toMatch(/only a personality that they decide for/);
    expect(await chat.command(limited, 'pause')).toBe('Paused personality other.');
    expect(await chat.command(admin, 'pause')).toBe('Paused everything.');
    expect(await paused()).toEqual(['all Ann', 'other Bob']);
    expect(await chat.command(limited, 'resume')).toBe('Resumed personality other. Still paused: everything.');
    expect(await chat.command(admin, 'resume')).toBe('Resumed everything.');
    expect(await chat.command(admin, 'pause news')).toMatch(/^Paused news \(telegram:-1007\)\./);
    expect(await chat.command(admin, 'resume telegram:-1007')).toBe('Resumed news (telegram:-1007).');
    expect(await paused()).toEqual([]);
  });

  test('a contact with no other rights can pause the route of what was escalated to them', async () => {
    const contact = platform === 'slack' ? 'U1003' : '1003';
    const settings = { 'notify.escalateTo': `${platform}:${contact}` };
    const { world, chat } = await startChats(platform, { roles: ['cards', 'notifier', 'reconciler'], settings });
    const item = await chat.draft();
    const notice = chat.standIn.nextPost(({ text }) => text.includes('Escalated'));
    world.shift(5.4 * DAY);
    const [, command] = /To pause this route: \/(?:outbox )?(.+)/.exec((await notice).text);
    const fresh = await chat.draft('not escalated');
    for (const text of ['pause', `pause ${fresh.id}`]) {
      if (platform === 'slack') expect(await chat.command(chat.stranger, text)).toMatch(/^Only the operator/);
      else world.telegram.write(TELEGRAM_TOKEN, chat.stranger, { text: `/${text}` });
    }
    expect(await chat.command(chat.stranger, command)).toBe(`Paused ${platform}:${chat.target}.`);
    expect((await world.person.status({})).pauses).toMatchObject([
      { target: `${platform}:${chat.target}`, by: `${platform}:${contact}`, reason: expect.stringContaining(item.id) },
    ]);
  });
});

test('with a quorum, a notice names who is missing, and a correction is proposed with no word of a vote', async () => {
  const policy = `${GATED}outbound_policy.required_approvers: ann-lee\n`;
  const { world, chat } = await startChats('telegram', {
    roles: [...ROLES, 'notifier'],
    settings: { 'notify.owner': 'slack:U1002' },
    files: { 'personalities/writer/config.yaml': policy },
  });
  await world.person.setPerson({ name: 'Ann Lee', ways: ['telegram:1001'] });
  await chat.draft();
  await eventually(() => expect(world.slack.posts[0]?.text).toContain('Needs 1 approval: Ann Lee.'));
  const card = await chat.card();
  await chat.tap(card, APPROVE);
  await chat.offers(card, '✏️ Correct');
  expect(await chat.reply(card, '✏️ Correct', 'goodbye')).toBe('Correction proposed, as a new item.');
});

test('on Slack a direct message is a command too, with no slash', async () => {
  const { chat } = await startChats('slack', { roles: ['cards'] });
  const said = chat.standIn.nextPost(() => true);
  await chat.people.write(chat.owner, 'Pending');
  expect((await said).text).toBe('Nothing waits for a decision.');
});

test('notices keep to what a person may decide, tell a group once, and reach whom a hold waits for', async () => {
  const settings = { 'channel_filter.telegram.ownerUserId': undefined, 'notify.owner': 'telegram:1001, telegram:1002' };
  const { world, chat } = await startChats('telegram', { roles: ['notifier'], settings, files: TWO_PERSONALITIES });
  const { items } = await world.agent.propose({ to: ['telegram:-1001', 'telegram:-1002'], body: 'hello' });
  await eventually(() => expect(world.telegram.posts).toHaveLength(2));
  expect(world.telegram.posts[0].text).toContain(
    `(1)\n• ${items[0].id} writer → 2 destinations: telegram:-1001, telegram:-1002`,
  );

  await world.person.setPerson({ name: 'Eve', ways: ['telegram:1002'], personalities: ['other'] });
  await world.person.setPerson({ name: 'Bob', ways: ['slack:U1002'] });
  await world.person.decide({ id: items[0].id, decision: 'hold', reason: 'check the claim', owner: 'bob' });
  await eventually(() => expect(world.slack.posts).toHaveLength(1));
  expect(world.slack.posts[0].text).toMatch(/waiting for you \(1\)\n• .*held by ops; "check the claim"/);

  await world.person.pause({ personality: 'writer', reason: 'not for Eve' });
  await world.person.pause({ personality: 'other', reason: 'for Eve' });
  const toEve = () =>
    world.telegram.posts
      .filter(({ chatId }) => chatId === String(chat.second.id))
      .map(({ text }) => text)
      .join();
  await eventually(() => expect(toEve()).toContain('other: for Eve'));
  expect(toEve()).not.toContain('not for Eve');
  await eventually(async () =>
    expect(await world.store.read((redis) => redis.exists(world.store.key('asked')))).toBe(0),
  );
  expect(world.slack.posts).toHaveLength(1);
});

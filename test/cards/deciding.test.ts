import { describe, expect, test } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { eventually, GATED } from '../support/world.ts';
import { APPROVE, cardsSettled, PLATFORMS, REJECT, ROLES, startChats } from './chats.ts';

const CARDS_ONLY = { roles: ['cards'] };

describe.each(PLATFORMS)('on %s', (platform) => {
  test('a tap approves the draft, the audit log has the user id, and the card follows it to sent', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft("it's <b> & *co* @everyone");
    const card = await chat.card();
    expect(chat.text(card)).toMatch(
      new RegExp(`^writer wants to post to ${platform}:${chat.target} as @stand.in\\w* — revision 1\n\n`),
    );
    expect(chat.draftOn(card)).toBe("it's <b> & *co* @everyone");
    expect(chat.rows(card)[0]).toEqual([
      { label: APPROVE, data: `obx:a:${item.id}:1` },
      { label: REJECT, data: `obx:r:${item.id}:1` },
    ]);

    await chat.tap(card, APPROVE);
    await chat.shows(card, /\n\nApproved by @owner — sending…$/);
    expect(chat.labels(card)).toEqual([['↩️ Revoke']]);
    await world.start(['publisher']);
    await chat.shows(card, /\n\nSent \d\d:\d\d/);
    if (platform === 'telegram') expect(chat.text(card)).toContain('https://t.me/c/1234567890/');
    expect(chat.labels(card)).toEqual([['✏️ Correct', '🗑 Unsend']]);
    expect(chat.published()).toEqual(["it's <b> & *co* @everyone"]);
    const { rows } = await world.person.history({ id: item.id });
    expect(rows.find(({ code }) => code === 'outbox.approve').decidedBy).toBe(`${platform}:${chat.owner.id}`);
    expect(world.logs.join()).not.toMatch(/everyone|test-token/);
  });

  test('of two drafts from one turn, only the approved one posts', async () => {
    const { world, chat } = await startChats(platform);
    const [x] = [await chat.draft('X'), await chat.draft('Y')];
    const [cardX, cardY] = [await chat.card(1), await chat.card(2)];
    await chat.tap(cardY, APPROVE);
    await chat.tap(cardX, REJECT);
    await chat.shows(cardX, /Rejected by @owner$/);
    await chat.shows(cardY, /Sent/);
    expect(chat.published()).toEqual(['Y']);
    expect((await world.item(x)).rejectionReason.toLowerCase()).toBe(`rejected from the ${platform} approval card`);
  });

  test("only an approver's tap counts, and every approver's card follows", async () => {
    const key = `channel_filter.${platform}.approverUserIds`;
    const { world, chat } = await startChats(platform, { settings: { [key]: platform === 'slack' ? 'U1002' : 1002 } });
    const item = await chat.draft();
    const [owners, seconds] = [await chat.card(), await chat.card(1, chat.second)];
    const refusal = await chat.refusalOf(owners, chat.dataOf(owners, APPROVE), chat.stranger);
    expect(refusal).toBe('Only the operator can approve publications.');
    expect((await world.item(item)).state).toBe('awaiting_approval');
    await chat.tap(seconds, REJECT, chat.second);
    for (const card of [owners, seconds]) await chat.shows(card, new RegExp(`Rejected by ${chat.second.id}$`));
  });

  test('an approver who is taken off the list cannot finish an edit', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft();
    const card = await chat.card();
    const question = await chat.question(card, '✏️ Edit');
    await world.set({ [`channel_filter.${platform}.ownerUserId`]: chat.second.id });
    void chat.answer(chat.owner, question, 'mine');
    expect(await chat.refusalOf(card, chat.dataOf(card, APPROVE))).toMatch(/^Only the operator/);
    expect(await world.item(item)).toMatchObject({ revision: 1, state: 'awaiting_approval' });
  });

  test('an edit makes a new revision and a new card, and the old card approves nothing', async () => {
    const { world, chat } = await startChats(platform);
    const item = await chat.draft('first');
    const old = await chat.card();
    const approveOld = chat.dataOf(old, APPROVE);
    await chat.reply(old, '✏️ Edit', 'second <&>\n\n  indented');
    const card = await chat.card(2);
    expect(chat.draftOn(card)).toBe('second <&>\n\n  indented');
    await chat.shows(old, /first\n\nSuperseded by revision 2$/);
    expect(chat.labels(old)).toEqual([]);
    expect(await chat.refusalOf(old, approveOld)).toBe('Superseded — revision 2 is the current draft.');
    expect(await chat.refusalOf(old, `obx:a:${item.id}:2`)).toMatch(/out of date/);
    expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 2 });
    await chat.tap(card, APPROVE);
    await world.until(item, 'sent');
    expect(chat.published()).toEqual(['second <&>\n\n  indented']);
  });

  test('an answer to a question about an older revision changes nothing', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft('first');
    const question = await chat.question(await chat.card(), '✏️ Edit');
    await world.person.edit({ id: item.id, body: 'from the pane' });
    expect(await chat.answer(chat.owner, question, 'late')).toBe('Superseded — revision 2 is the current draft.');
    expect((await world.person.show({ id: item.id })).revision.text).toBe('from the pane');
  });

  test('after a revoke, neither a replayed tap nor the retired card approves', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft();
    const old = await chat.card();
    const approve = chat.dataOf(old, APPROVE);
    await chat.send(chat.owner, old, approve, 'the-tap');
    await chat.shows(old, /Approved/);
    expect(await chat.refusalOf(old, approve)).toMatch(/^Nothing changed\. Approved/);
    await chat.tap(old, '↩️ Revoke');
    const card = await chat.card(2);
    await chat.shows(old, /Approval revoked/);
    expect(await chat.refusalOf(old, approve, chat.owner, 'the-tap')).toMatch(/out of date/);
    expect(await chat.refusalOf(old, approve)).toMatch(/out of date/);
    expect((await world.item(item)).state).toBe('awaiting_approval');
    await chat.tap(card, APPROVE);
    await world.until(item, 'approved');
  });

  test('hold, request-change and reject each carry their reason', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft('first');
    await chat.reply(await chat.card(), '⏸ Hold', 'legal must look');
    const held = await chat.card(2);
    await chat.shows(held, /On hold for @owner — legal must look$/);
    await chat.reply(held, '💬 Request change', 'shorter');
    await chat.shows(held, /Change requested by @owner — shorter$/);
    expect(chat.labels(held).flat()).not.toContain(APPROVE);
    await world.agent.revise({ id: item.id, body: 'second' });
    const revised = await chat.card(3);
    await chat.reply(revised, '❌ Reject with reason', 'off brand');
    await chat.shows(revised, /Rejected by @owner — off brand$/);
    expect((await world.item(item)).rejectionReason).toBe('off brand');
  });

  test('approving a held draft first shows who held it and why, and a confirmation covers that hold alone', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft();
    await chat.reply(await chat.card(), '⏸ Hold', 'legal must look');
    await chat.tap(await chat.card(2), APPROVE);
    const first = await chat.card(3);
    expect(chat.text(first)).toContain('Held by @owner: “legal must look”.');
    expect((await world.item(item)).state).toBe('awaiting_approval');

    await world.person.decide({ id: item.id, decision: 'hold', reason: 'wrong date', owner: 'legal' });
    const held = await chat.card(4);
    expect(await chat.refusalOf(first, chat.dataOf(first, 'Lift the hold and approve'))).toMatch(/out of date/);
    await chat.tap(held, APPROVE);
    const second = await chat.card(5);
    expect(chat.text(second)).toContain('Held by ops for legal: “wrong date”.');
    await chat.tap(second, 'Lift the hold and approve');
    await world.until(item, 'approved');
    await chat.shows(second, /^Approved — sending…$/);
    expect(chat.labels(second)).toEqual([]);
  });

  test('a tap on day 8 posts nothing, and the card says expired', async () => {
    const { world, chat } = await startChats(platform, { roles: ['cards', 'publisher'] });
    await chat.draft();
    const card = await chat.card();
    world.shift(8 * DAY);
    expect(await chat.refusalOf(card, chat.dataOf(card, APPROVE))).toBe('Nothing changed. Expired');
    await chat.shows(card, /\n\nExpired$/);
    expect(chat.labels(card)).toEqual([]);
    expect(chat.published()).toEqual([]);
  });

  test('a card drawn during an attempt that comes to nothing gets its Revoke button back', async () => {
    const { world, chat } = await startChats(platform, { roles: ['publisher'] });
    const item = await chat.draft();
    const cards = await world.addHost(CARDS_ONLY);
    const card = await chat.card();
    await cards.gateway.stop();
    let refuse;
    const refused = new Promise((resolve) => {
      refuse = resolve;
    });
    chat.standIn.methods[chat.sendMethod] = () => refused;
    await world.approve(item);
    await world.until(item, 'sending');
    await cards.start(['cards']);
    await chat.shows(card, /sending…$/);
    expect(chat.labels(card)).toEqual([]);
    const json = { ok: false, error_code: 429, description: 'Too Many Requests', parameters: { retry_after: 600 } };
    refuse({ status: 429, headers: { 'retry-after': '600' }, json });
    await eventually(() => expect(chat.labels(card)).toEqual([['↩️ Revoke']]));
  });

  test('a failed post brings a card with Retry', async () => {
    const { world, chat } = await startChats(platform);
    chat.failPosts({ kind: 'error' });
    const item = await chat.draft();
    const first = await chat.card();
    await chat.tap(first, APPROVE);
    const failed = await chat.card(2);
    for (const card of [first, failed]) await chat.shows(card, /Failed — .*not.found/);
    expect(chat.labels(failed)[0]).toEqual(['🔁 Retry', REJECT]);
    chat.failPosts();
    await chat.tap(failed, '🔁 Retry');
    await world.until(item, 'sent');
    await chat.shows(failed, /Sent/);
  });

  test.each([
    ['✅ It arrived', /Sent \d/, 0],
    ['🔁 Resend', /Sent .* possibly twice/, 1],
    ['🗑 Abandon', /Abandoned by @owner/, 0],
  ])('an unconfirmed post warns, and is settled by %s', async (label, status, posts) => {
    const { world, chat } = await startChats(platform);
    chat.failPosts({ kind: 'server-error' });
    await chat.draft();
    await chat.tap(await chat.card(), APPROVE);
    const card = await chat.card(2);
    expect(chat.text(card)).toMatch(/Unconfirmed — it may have been sent.*twice/);
    expect(chat.labels(card)).toEqual([['✅ It arrived', '🔁 Resend', '🗑 Abandon']]);
    chat.failPosts();
    await chat.tap(card, label);
    await chat.shows(card, status);
    await cardsSettled(world);
    expect(chat.published()).toHaveLength(posts);
    expect(chat.cards()).toHaveLength(2);
  });

  test('Always allow is offered, and works, only with the trust ladder on', async () => {
    const { world, chat } = await startChats(platform);
    const item = await chat.draft('one');
    const plain = await chat.card();
    expect(chat.labels(plain).flat()).not.toContain('♾ Always allow');
    expect(await chat.refusalOf(plain, `obx:w:${item.id}:1`)).toMatch(/not offered/);
    await world.write('personalities/writer/config.yaml', `${GATED}outbound_policy.trust_ladder: true\n`);
    await chat.draft('two');
    await chat.tap(await chat.card(2), '♾ Always allow');
    expect(await world.until(await chat.draft('three'), 'sent')).toMatchObject({ rule: 'trusted' });
    await cardsSettled(world);
    expect(chat.cards()).toHaveLength(2);
  });

  test('a card sent before a restart is approved after it, with one post', async () => {
    const { world, chat } = await startChats(platform);
    await chat.draft('kept');
    const card = await chat.card();
    await world.gateway.stop();
    await chat.draft('drafted while no host held the bot');
    await world.addHost({ roles: ROLES });
    await chat.tap(card, APPROVE);
    await chat.shows(card, /Sent/);
    await chat.card(2);
    expect(chat.published()).toEqual(['kept']);
  });

  test('two gateways send each card once, and either takes the taps', async () => {
    const { world, chat } = await startChats(platform);
    await world.addHost({ roles: ROLES });
    const texts = ['a', 'b', 'c', 'd', 'e', 'f'];
    await Promise.all(texts.map((text) => chat.draft(text)));
    await chat.card(texts.length);
    await Promise.all(chat.cards().flatMap((card) => [chat.tap(card, APPROVE), chat.tap(card, APPROVE)]));
    for (const card of chat.cards()) await chat.shows(card, /Sent/);
    await cardsSettled(world);
    expect(chat.cards().map(chat.draftOn).sort()).toEqual(texts);
    expect(chat.published().sort()).toEqual(texts);
  });

  test('a card with no record works only in the round that it was sent for', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const { store } = world;
    const item = await chat.draft();
    const card = await chat.card();
    const approve = chat.dataOf(card, APPROVE);
    const forget = () =>
      cardsSettled(world).then(() => store.read((redis) => redis.del(store.key(`cards:${item.id}`))));
    await forget();
    await chat.tap(card, APPROVE);
    await chat.shows(card, /Approved by @owner/);

    await world.person.revoke({ id: item.id });
    await chat.card(2);
    await forget();
    expect(await chat.refusalOf(card, approve)).toMatch(/out of date/);
    await chat.tap(await chat.card(3), APPROVE);
    await world.until(item, 'approved');
  });

  test('data that no button holds changes nothing', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft();
    const card = await chat.card();
    for (const data of [`obx:a:${item.id}`, `obx:a:${item.id}:0`, `obx:q:${item.id}:1`, `obx:a:${item.id}:1:1`]) {
      expect(await chat.refusalOf(card, data)).toMatch(/not a button/);
    }
    expect(await chat.refusalOf(card, 'obx:a:obx_0000000000000000:1')).toBe(
      'That publication is no longer in the outbox.',
    );
    expect(await chat.refusalOf(card, `obx:t:${item.id}:1`)).toMatch(/not offered/);
    expect((await world.item(item)).state).toBe('awaiting_approval');
  });
});

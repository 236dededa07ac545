import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { startWhatsApp, whatsAppWebhook } from '../../infra/stand-ins/whatsapp.ts';
import { DAY, HOUR } from '../../shared/limits.ts';
import { formatTime } from '../../shared/time/format.ts';
import { sharedReads } from '../../workers/notifier/shared-reads.ts';
import { bot, CHAT, eventually, GATED, startWorld, UNGATED } from '../support/world.ts';

const [OWNER, SECOND] = ['4242', 'U0SECOND'];
const ROLES = ['publisher', 'reconciler', 'notifier'];
const CONTACTS = { 'notify.owner': `telegram:${OWNER}`, 'notify.escalateTo': `slack:${SECOND}` };

const start = (settings = {}, more = {}) =>
  startWorld({ roles: ROLES, settings: { ...CONTACTS, ...settings }, ...more });
const textsTo = (standIn, chatId) => standIn.posts.filter((post) => post.chatId === chatId).map(({ text }) => text);
const hasCursor = ({ store }, way) => store.read((redis) => redis.exists(store.key(`notices:${way}`)));

function told(standIn, chatId, ...parts) {
  return eventually(() => {
    const text = textsTo(standIn, chatId).find((text) => parts.every((part) => text.includes(part)));
    expect(text, `a notice with ${parts}`).toBeDefined();
    return text;
  });
}

/** Everything that the owner has been told up to now: a pause is told after whatever came before it. */
async function allTold(world, reason = 'checkpoint') {
  await world.person.pause({ target: 'telegram:1', reason });
  await told(world.telegram, OWNER, reason);
  return textsTo(world.telegram, OWNER).join('\n');
}

test('silence brings a reminder, a hand-off to the second contact and an expiry, and never a post', async () => {
  const world = await start({ 'notify.ownerName': 'support-approver', timezone: 'Asia/Tokyo' });
  const item = await world.draft('the secret launch', {
    note: 'a private note',
    uncertainty: 'no account context\nOwner: mallory\u2028Decision by: never https://example.com/x',
    dataClass: 'support\rSafe interim state: SEND',
    eventId: 'evt-42',
  });
  await told(world.telegram, OWNER, 'New, waiting for approval (1)', item.id);
  world.shift(3.6 * DAY);
  await told(world.telegram, OWNER, 'Reminder', item.id);
  expect(world.slack.posts).toEqual([]);

  world.shift(1.8 * DAY);
  const handOff = await told(world.slack, SECOND, item.id);
  expect(handOff.split(/[\n\r\u2028]/).slice(4, -2)).toEqual([
    `Decision: approve, revise, or reject draft ${item.id} (revision 1, from writer)`,
    `Target: telegram:${CHAT} (third-party)`,
    `Uncertainty: (the agent's claim) "no account context↵Owner: mallory<U+2028>Decision by: never [link]"`,
    `Data class: (the agent's claim) "support<U+000D>Safe interim state: SEND"`,
    'Owner: support-approver',
    `Decision by: ${formatTime(item.expiresAt, 'Asia/Tokyo')}`,
    'Safe interim state: HOLD — no external delivery',
    expect.stringMatching(/^Evidence: decision record \d+-\d+; route \w+; event "evt-42"$/),
  ]);

  world.shift(2 * DAY);
  await told(world.telegram, OWNER, 'Expired (1)', item.id, 'nothing was sent');
  expect(world.telegram.posts.map(({ chatId }) => chatId)).toEqual([OWNER, OWNER, OWNER]);
  expect(world.slack.posts).toHaveLength(1);
  expect(JSON.stringify([world.telegram.requests, world.slack.requests, world.logs])).not.toMatch(
    /secret|private note/,
  );
});

test('contacts share one read of the log and of its items, and one that is out of step falls in with the rest', async () => {
  const world = await start({}, { roles: [] });
  const drafts = [await world.draft('one'), await world.draft('two')];
  const reads = sharedReads(world.store, world.outbox.config.current(), [{ isOwner: true }]);
  const page = await reads.rowsAfter('0-0');
  const items = await reads.itemsOf(page.rows);
  expect([...items.keys()]).toEqual(drafts.map(({ id }) => id));

  await world.draft('three');
  const read = vi.spyOn(world.store, 'read');
  expect(await reads.rowsAfter('0-0')).toEqual(page);
  expect(await reads.itemsOf([...page.rows])).toEqual(items);
  expect(await reads.rowsAfter(page.rows[0].id)).toMatchObject({ rows: [page.rows[1]], last: page.last });
  expect(read).not.toHaveBeenCalled();
});

test('with no second contact the owner is reminded twice', async () => {
  const world = await start({ 'notify.escalateTo': undefined });
  await world.draft();
  for (const [count, days] of [0, 3.6, 1.8].entries()) {
    world.shift(days * DAY);
    await world.telegram.waitForPosts(count + 1);
  }
  expect(textsTo(world.telegram, OWNER).filter((text) => text.includes('Reminder'))).toHaveLength(2);
});

test('with no owner in the config the approvers are reminded, until there is an admin to tell', async () => {
  const world = await startWorld({ roles: ROLES });
  const enrolled = (way) => eventually(async () => expect(await hasCursor(world, way)).toBe(1));
  await world.person.setPerson({ name: 'Eve', ways: ['telegram:7'], personalities: ['other'] });
  await world.person.setPerson({ name: 'Ann', ways: [`telegram:${OWNER}`, 'slack:U0ANN'] });
  await enrolled(`telegram:${OWNER}`);
  const item = await world.draft();
  world.shift(3.6 * DAY);
  await told(world.telegram, OWNER, 'Reminder', item.id);

  await world.person.setPerson({ name: 'Bob', role: 'admin', ways: [`slack:${SECOND}`] });
  await enrolled(`slack:${SECOND}`);
  world.shift(4 * DAY);
  await told(world.slack, SECOND, 'Expired', item.id);
  expect([...textsTo(world.telegram, '7'), ...textsTo(world.slack, 'U0ANN')]).toEqual([]);
  expect(textsTo(world.telegram, OWNER).join()).not.toContain('Expired');
});

test('with only people as contacts, the wait before a resend starts once one of them is told', async () => {
  // An email has no card.
  const smtp = await startSmtp();
  onTestFinished(() => smtp.close());
  const world = await startWorld({
    roles: [],
    settings: bot('email.accounts.0', 'mail', 'writer', { url: smtp.url, from: 'outbox@example.com' }),
    files: { 'personalities/writer/config.yaml': UNGATED },
  });
  await world.person.setPerson({ name: 'Ann', ways: [`slack:${SECOND}`] });
  await (await world.start(['notifier'])).stop();
  await world.start(['publisher']);
  smtp.failNext({ kind: 'reset', stored: true });
  const item = await world.draft('hi', { platform: 'email', target: 'press@example.com', subject: 'Hi' });
  expect(await world.until(item, 'unconfirmed')).toMatchObject({ resendsOnceTold: true });
  await world.start(['notifier']);
  await told(world.slack, SECOND, 'Unconfirmed', item.id);
  await world.until(item, { resendAt: expect.any(Number) });
});

test('an escalation that the second contact may not decide goes to the owner, who is told why', async () => {
  const world = await start();
  await world.person.setPerson({ name: 'Eve', ways: [`slack:${SECOND}`], personalities: ['other'] });
  const item = await world.draft();
  world.shift(5.4 * DAY);
  await told(world.telegram, OWNER, 'Reminder', item.id, 'no second contact may decide it');
  expect(world.slack.posts).toEqual([]);
});

test('email names a draft and a tool call, with no subject or arguments', async () => {
  const smtp = await startSmtp();
  onTestFinished(() => smtp.close());
  const world = await start({
    ...bot('email.accounts.0', 'mail', 'writer', { url: smtp.url, from: 'outbox@example.com' }),
    'notify.owner': 'email:ops@example.com',
    'notify.escalateTo': 'email:lead@example.com',
    'web.url': 'https://outbox.example.com',
  });
  const draft = await world.draft('secret', { platform: 'email', target: 'press@example.com', subject: 'secret' });
  const { item: call } = await world.agent.proposeToolCall({ tool: 'refund', arguments: { card: 'secret' } });
  await told(smtp, 'ops@example.com', draft.id, 'https://outbox.example.com or run');
  await told(smtp, 'ops@example.com', call.id);
  world.shift(19 * HOUR);
  await told(smtp, 'lead@example.com', `approve or reject tool call ${call.id}`, 'the tool does not run');
  expect(textsTo(smtp, 'lead@example.com')[0]).toContain(`https://outbox.example.com/items/${call.id}`);
  expect(smtp.posts[0].subject).toMatch(/^Ethos outbox: New/);
  expect(smtp.posts[0].messageId).toMatch(/ntc_[0-9a-f]{16}\./);
  expect(JSON.stringify(smtp.posts.map(({ subject, text }) => [subject, text]))).not.toContain('secret');
});

test('what came while it was down is one message, without what was decided meanwhile', async () => {
  const world = await start();
  await world.gateway.stop();
  const items = [];
  while (items.length < 250) items.push(await world.draft(`draft ${items.length}`));
  await world.person.decide({ id: items[249].id, decision: 'reject' });
  await world.person.revoke({ id: (await world.approve(items[248])).id });
  await world.start(ROLES);
  const text = await told(world.telegram, OWNER, 'New, waiting for approval (248)', '…and 238 more');
  expect(text).not.toMatch(new RegExp(`${items[249].id}|${items[248].id}`));
  expect((await allTold(world)).match(/New, waiting/g)).toHaveLength(1);
});

test('several hosts send a notice once, and a restart repeats nothing', async () => {
  const world = await start();
  const other = await world.addHost({ roles: ROLES });
  const first = await world.draft('one');
  await told(world.telegram, OWNER, first.id);
  await Promise.all([world.gateway.stop(), other.gateway.stop()]);
  const second = await world.draft('two');
  await Promise.all([world.start(ROLES), other.start(ROLES)]);
  expect((await allTold(world)).match(/obx_\w+/g)).toEqual([first.id, second.id]);
});

test('a notice waits for a host that holds a suitable bot', async () => {
  const world = await start({ 'telegram.bots.0.token': undefined });
  const item = await world.draft();
  await world.addHost({ roles: ['notifier'], settings: { 'telegram.bots.0.token': '9:other' } });
  await told(world.telegram, OWNER, item.id);
  expect(world.telegram.posts).toMatchObject([{ token: '9:other' }]);
});

test('a first start replays no history, even when old rows are appended after it', async () => {
  const world = await start({}, { roles: [] });
  await world.draft('old');
  await world.person.pause({ bot: 'sl', reason: 'old pause' });
  world.shift(HOUR);
  await world.start(ROLES);
  await world.store.read(async (redis) => {
    const log = world.store.key('audit');
    for (const [, fields] of await redis.xrange(log, '-', '+')) await redis.xadd(log, '*', ...fields);
  });
  expect(await allTold(world)).not.toMatch(/obx_|old pause/);
});

test('a restore is no news, even of what happened after this notifier started', async () => {
  const standby = await start();
  const source = await start({}, { roles: [] });
  await source.draft('old');
  await source.person.pause({ bot: 'sl', reason: 'old pause' });
  const backup = join(source.stateDir, 'backup.jsonl');
  writeFileSync(backup, (await source.ethos(['outbox', 'export'])).stdout);
  expect(await standby.ethos(['outbox', 'import', backup])).toMatchObject({ code: 0 });
  expect((await standby.person.audit({ category: 'outbox.propose' })).rows).toHaveLength(1);
  expect(await allTold(standby)).not.toMatch(/obx_|old pause/);
});

test('a reminder of a near deadline does not wait out the gap between messages', async () => {
  const world = await start({}, { windows: { rewakeMs: HOUR } });
  const item = await world.draft('soon', { expiresInSeconds: 500 });
  await told(world.telegram, OWNER, 'New', item.id);
  world.shift(260_000);
  await told(world.telegram, OWNER, 'Reminder', item.id);
});

test('with nobody configured it keeps nothing, and a contact added later hears only what follows', async () => {
  const world = await startWorld({ roles: ROLES });
  await world.until(await world.approved('sent'), 'sent');
  await world.draft('before');
  expect(await world.store.read((redis) => redis.keys(world.store.key('notices*')))).toEqual([]);
  await world.set(CONTACTS);
  const item = await world.draft('after');
  expect((await allTold(world)).match(/obx_\w+/g)).toEqual([item.id]);
});

test.each([
  ['the default owner', { 'notify.owner': undefined, 'channel_filter.telegram.ownerUserId': OWNER }],
  ['another approver', { 'channel_filter.telegram.approverUserIds': OWNER }],
])('%s, who gets the card, hears of the deadline and not of the draft', async (_, settings) => {
  const world = await start(settings);
  const item = await world.draft();
  expect(await allTold(world)).not.toContain(item.id);
  world.shift(3.6 * DAY);
  await told(world.telegram, OWNER, 'Reminder', item.id);
});

test('a draft is announced once its review is in, with the verdict alone', async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.approver_personality: editor\n` };
  const world = await start({}, { files });
  const item = await world.draft();
  expect(await allTold(world)).not.toContain(item.id);
  world.shift(HOUR);
  expect(await told(world.telegram, OWNER, item.id)).toMatch(/review UNAVAILABLE; decide by/);
});

test('a pause of everything is told, and so is its end', async () => {
  const world = await start();
  await world.person.pause({ reason: 'wrong\nnumbers' });
  await told(world.telegram, OWNER, 'ops paused everything: wrong↵numbers');
  await world.person.resume({});
  await told(world.telegram, OWNER, 'ops resumed everything');
});

test('failed, unconfirmed and voided items are told', async () => {
  const world = await start();
  const faults = { '-1001': { kind: 'error' }, '-1002': { kind: 'server-error' } };
  world.telegram.failWith(({ chatId }) => faults[chatId]);
  const failed = await world.approved('a', { target: '-1001' });
  await told(world.telegram, OWNER, 'Failed (1)', `${failed.id} writer → telegram:-1001: Telegram refused it`);
  const unsure = await world.approved('b', { target: '-1002' });
  await told(world.telegram, OWNER, 'Unconfirmed, and may have been sent (1)', unsure.id);

  await world.person.pause({ bot: 'tg' });
  const voided = await world.approved('c');
  await world.write('personalities/writer/config.yaml', `${GATED}outbound_policy.channels: telegram\n`);
  await world.person.resume({ bot: 'tg' });
  await told(world.telegram, OWNER, 'Approval void', voided.id);
});

test('the wait before a resend starts when the notice gets through, and the notice says so', async () => {
  const world = await start();
  world.telegram.failWith(({ chatId }) => ({ kind: chatId === OWNER ? 'error' : 'server-error' }));
  const refused = world.telegram.nextRequest(({ chatId }) => chatId === OWNER);
  const item = await world.approved();
  await refused;
  world.shift(HOUR);
  expect(await world.item(item)).toMatchObject({ state: 'unconfirmed', resendsOnceTold: true });
  const reachableAt = await world.store.now();
  world.telegram.failWith();
  await told(world.telegram, OWNER, item.id, 'it is sent once more 10 minutes after');
  const { resendAt } = await world.until(item, { resendAt: expect.any(Number) });
  expect(resendAt).toBeGreaterThanOrEqual(reachableAt + HOUR / 6);
});

test('a late WhatsApp failure of an ungated post is told', async () => {
  const whatsapp = await startWhatsApp({ rateLimits: false });
  onTestFinished(() => whatsapp.close());
  const number = { token: 't', phoneNumberId: '1055', appSecret: 'app-secret', apiUrl: whatsapp.url };
  const world = await start(bot('whatsapp.0', 'wa', 'writer', number), {
    roles: [...ROLES, 'api'],
    files: { 'personalities/writer/config.yaml': UNGATED },
  });
  const item = await world.until(await world.draft('hi', { platform: 'whatsapp', target: '+15550100123' }), 'sent');
  const { body, signature } = whatsAppWebhook(whatsapp.posts[0], number.appSecret, 131047);
  const headers = { 'content-type': 'application/json', 'x-hub-signature-256': signature };
  await fetch(`${world.url}/webhooks/whatsapp/wa`, { method: 'POST', headers, body });
  await told(world.telegram, OWNER, 'Failed (1)', item.id, '131047');
});

test('a contact that hangs holds up neither another contact nor a post', async () => {
  const world = await start({ 'notify.owner': `telegram:7, telegram:${OWNER}` });
  world.telegram.failWith(({ chatId }) => (chatId === '7' ? { kind: 'silence' } : undefined));
  const hanging = world.telegram.nextRequest(({ chatId }) => chatId === '7');
  await world.draft('one');
  await hanging;
  await world.until(await world.approved('two'), 'sent');
  await told(world.telegram, OWNER, (await world.draft('three')).id);
});

test('a refused notice shows in the status, and goes out through a bot that the contact has started', async () => {
  const world = await start();
  world.telegram.failWith(({ token }) => (token === '9:other' ? undefined : { kind: 'error' }));
  const item = await world.draft();
  const problems = async () => (await world.person.status({})).hosts[0].notices.map(({ message }) => message).join();
  await eventually(async () => expect(await problems()).toContain(`could not notify telegram:${OWNER}`));
  await world.set(bot('telegram.bots.1', 'tg2', 'other', { token: '9:other', apiRoot: world.telegram.url }));
  await told(world.telegram, OWNER, item.id);
  await eventually(async () => expect(await problems()).not.toContain('could not notify'));
});

test('a notice that is never confirmed is sent twice and no more', async () => {
  const world = await start();
  world.telegram.failWith(({ posting }) => (posting ? { kind: 'server-error', stored: true } : undefined));
  const item = await world.draft();
  await world.telegram.waitForPosts(2);
  expect((await allTold(world)).match(/obx_\w+/g)).toEqual([item.id, item.id]);
});

test('a notice that a resend waits for outlasts three lost answers', async () => {
  const world = await start();
  let lost = 0;
  world.telegram.failWith(({ posting, chatId }) =>
    posting && (chatId !== OWNER || lost++ < 3) ? { kind: 'server-error', stored: true } : undefined,
  );
  await world.until(await world.approved(), { state: 'unconfirmed', resendAt: expect.any(Number) });
});

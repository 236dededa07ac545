import { expect, onTestFinished, test } from 'vitest';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { bot, GATED, startWorld } from '../support/world.ts';

const ACCOUNT = 'email.accounts.0';
const ALLOWED = '{"writer":["email:*@example.com"]}';

async function emailWorld({ settings = {}, files = {}, server = {} } = {}) {
  const smtp = await startSmtp(server);
  onTestFinished(() => smtp.close());
  const world = await startWorld({
    settings: { ...bot(ACCOUNT, 'mail', 'writer', { url: smtp.url, from: 'news@example.com' }), ...settings },
    files: { 'messaging.json': ALLOWED, ...files },
  });
  const mail = (body, more = {}) => world.draft(body, { platform: 'email', target: 'ana@example.com', ...more });
  return { world, smtp, mail };
}

test("every recipient, the account's own included, is shown, bound and held to the allowlist", async () => {
  const settings = { [`${ACCOUNT}.bcc`]: 'archive@example.com', [`${ACCOUNT}.replyTo`]: 'Help <help@example.com>' };
  const { world, smtp, mail } = await emailWorld({ settings });
  const notAllowed = { code: 'TARGET_NOT_ALLOWED', message: expect.stringContaining('eve@example.org') };
  await expect(mail('hi', { bcc: ['eve@example.org'] })).rejects.toMatchObject(notAllowed);
  await expect(mail('hi', { cc: ['eve@example.org, bo@example.com'] })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });

  const first = await mail('hi', { cc: ['bo@example.com', 'ANA@example.com', 'Bo@example.com'] });
  expect(first).toMatchObject({
    cc: ['bo@example.com'],
    bcc: ['archive@example.com'],
    replyAddress: 'Help <help@example.com>',
  });
  await expect(world.person.edit({ id: first.id, cc: ['eve@example.org'] })).rejects.toMatchObject(notAllowed);
  const { item } = await world.person.edit({ id: first.id, cc: ['cy@example.com'], bcc: [] });
  expect(item.bcc).toEqual(['archive@example.com']);
  expect(item.contentHash).not.toBe(first.contentHash);
  await world.until(await world.approve(item), 'sent');
  expect(smtp.posts[0].message.recipients).toEqual(['ana@example.com', 'cy@example.com', 'archive@example.com']);
  expect(smtp.posts[0].message.raw).toContain('Reply-To: Help <help@example.com>');
  expect(smtp.posts[0].message.raw).not.toContain('archive@');

  const [copied, older] = [await mail('two', { cc: ['bo@example.com'] }), await mail('three')];
  await world.write('messaging.json', '{"writer":["email:ana@example.com","email:archive@example.com"]}');
  await world.until(await world.approve(copied), { state: 'failed', failureReason: expect.stringContaining('bo@') });
  await world.set({ [`${ACCOUNT}.bcc`]: 'crm@example.com' });
  await expect(mail('four')).rejects.toThrow('"email:crm@example.com" (the bcc of "mail") is not in');
  await world.write('messaging.json', ALLOWED);
  await world.until(await world.approve(older), {
    state: 'failed',
    failureReason: expect.stringContaining('bcc crm@'),
  });
  expect(smtp.posts).toHaveLength(1);
});

test("a host without the account's password still shows its bcc", async () => {
  const { world } = await emailWorld({ settings: { [`${ACCOUNT}.bcc`]: 'archive@example.com' } });
  const other = await world.addHost({ settings: { [`${ACCOUNT}.url`]: undefined }, roles: [] });
  const { item } = await other.agent.propose({ platform: 'email', target: 'ana@example.com', body: 'hi' });
  expect(item.bcc).toEqual(['archive@example.com']);
  await world.until(await world.approve(item), 'sent');
});

test('a copy rides on no exemption and no trust, and a pause on it holds the mail', async () => {
  const { world, smtp, mail } = await emailWorld({
    settings: { 'channel_filter.email.ownerUserId': 'owner@example.com' },
    files: { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` },
  });
  await world.until(await world.approve(await mail('trust me'), { always: true }), 'sent');
  expect(await mail('alone')).toMatchObject({ state: 'sent', rule: 'trusted' });
  expect(await mail('alone', { target: 'owner@example.com' })).toMatchObject({ state: 'sent', rule: 'owner-chat' });
  const toOwner = await mail('copied', { target: 'owner@example.com', cc: ['Bo@example.com'] });
  const toTrusted = await mail('copied', { bcc: ['Bo@example.com'] });
  expect([toOwner, toTrusted]).toMatchObject(Array(2).fill({ state: 'awaiting_approval', rule: 'gated', round: 1 }));

  const target = 'email:bo@example.com';
  await expect(world.person.pause({ target: 'email:*@example.com' })).rejects.toThrow('A domain cannot be paused');
  await world.person.pause({ target });
  await Promise.all([world.approve(toOwner), world.approve(toTrusted)]);
  await world.until(await world.approve(await mail('passes', { target: 'cy@example.com' })), 'sent');
  expect(await world.person.pause({ target, revoke: true })).toMatchObject({ revoked: 2 });
  await world.approve(toTrusted);
  expect(smtp.posts.filter(({ text }) => text === 'copied')).toEqual([]);
  await world.person.resume({ target });
  await world.until(toTrusted, 'sent');
});

test('a partly refused mail says who did not get it, and reaches nobody twice', async () => {
  const deferredRecipients = new Set(['cy@example.com']);
  const { world, smtp, mail } = await emailWorld({
    settings: { [`${ACCOUNT}.bcc`]: 'archive@example.com' },
    server: { unknownRecipients: ['gone@example.com'], deferredRecipients },
  });
  const item = await world.approve(await mail('hi', { cc: ['gone@example.com', 'cy@example.com'] }));
  await world.until(item, { delayReason: expect.stringContaining('450 4.2.0 Greylisted, for cy@example.com') });
  expect(smtp.posts).toEqual([]);
  deferredRecipients.clear();
  const sent = await world.until(item, 'sent');
  const missed = 'NOT delivered to gone@example.com (550 5.1.1 No such user)';
  expect(sent.receipt.refused).toEqual([{ address: 'gone@example.com', cause: '550 5.1.1 No such user' }]);
  expect(sent.failureReason).toBe(missed);
  expect((await world.agent.show({ id: item.id })).message).toContain(missed);
  await expect(world.person.retry({ id: item.id })).rejects.toMatchObject({ code: 'CONFLICT' });

  const onlyArchived = await world.approve(await mail('hi', { target: 'gone@example.com' }));
  await world.until(onlyArchived, { state: 'failed', failureReason: expect.stringContaining('No such user') });
  expect(smtp.posts.map(({ chatId }) => chatId)).toEqual(['ana@example.com,cy@example.com,archive@example.com']);
});

import { expect, test } from 'vitest';
import { bot, eventually, TELEGRAM_TOKEN } from '../support/world.ts';
import { APPROVE, notices, startChats } from './chats.ts';

async function startPairing(world, ...args) {
  const run = world.spawn(['pair', ...args]);
  const code = await eventually(() => run.output.stderr.match(/pair-[0-9a-f]{10}/)[0], 30_000);
  return { code, exited: run.exited };
}

test('with no gateway and no owner, it prints the sender of the code as the owner', async () => {
  const settings = { 'channel_filter.telegram.ownerUserId': undefined };
  const { world, chat } = await startChats('telegram', { roles: [], settings });
  const { code, exited } = await startPairing(world, 'telegram');
  world.telegram.write(TELEGRAM_TOKEN, chat.stranger, { text: 'pair-0000000000' });
  world.telegram.write(TELEGRAM_TOKEN, chat.stranger, { text: code, chat: { id: -5, type: 'group' } });
  world.telegram.write(TELEGRAM_TOKEN, chat.owner, { text: `/start ${code}` });
  world.telegram.write(TELEGRAM_TOKEN, chat.stranger, { text: code });
  expect(await exited).toMatchObject({ code: 0, stdout: 'channel_filter.telegram.ownerUserId: 1001\n' });
  expect(world.telegram.posts).toMatchObject([{ chatId: '1001' }]);
});

test('beside a gateway it does not poll, and a second person becomes an approver', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  const polls = () => world.telegram.requests.filter(({ method }) => method === 'getUpdates');
  await eventually(() => expect(polls()).toHaveLength(1));
  const { code, exited } = await startPairing(world, 'telegram');
  world.telegram.write(TELEGRAM_TOKEN, chat.second, { text: code.toUpperCase() });
  expect((await exited).stdout).toBe('channel_filter.telegram.approverUserIds: 1002\n');
  expect(polls()).toHaveLength(2);
  expect(await notices(world)).toBe('');
});

test.each(['telegram', 'slack'])('on %s, a tap that reaches it is decided, not swallowed', async (platform) => {
  const { world, chat } = await startChats(platform, { roles: ['cards'] });
  const item = await chat.draft();
  const card = await chat.card();
  await world.gateway.stop();
  await eventually(() => expect(chat.people?.connections.size ?? 0).toBe(0));
  const tapped = chat.tap(card, APPROVE);
  const { code, exited } = await startPairing(world, platform, '--json');
  await tapped;
  if (platform === 'slack') await chat.people.write(chat.owner, code);
  else world.telegram.write(TELEGRAM_TOKEN, chat.owner, { text: code });
  expect(JSON.parse((await exited).stdout)).toMatchObject({ ok: true, userId: String(chat.owner.id) });
  expect(await world.item(item)).toMatchObject({ state: 'approved', approvedBy: `${platform}:${chat.owner.id}` });
});

test('it does not guess among several bots, and gives up when no code comes', async () => {
  const settings = ({ telegram }) =>
    bot('telegram.bots.1', 'desk', 'other', { token: '777:desk', apiRoot: telegram.url });
  const { world } = await startChats('telegram', { roles: [], settings });
  expect(await world.ethos(['pair', 'telegram'])).toMatchObject({
    code: 1,
    stderr: 'Name the bot with --bot: tg, desk.\n',
  });
  const late = await world.ethos(['pair', 'telegram', '--bot', 'desk', '--timeout', '1']);
  expect(late).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('Nobody sent the code') });
  expect(world.telegram.requests.filter(({ token }) => token === TELEGRAM_TOKEN)).toEqual([]);
});

test('with --person it links the id, and a name that is nobody gets no code', async () => {
  const { world, chat } = await startChats('telegram', { roles: ['cards'] });
  await world.person.setPerson({ name: 'Ann Lee' });
  expect(await world.ethos(['pair', 'telegram', '--person', 'Anne'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^There is no person named "Anne"/),
  });
  await chat.draft();
  const { code, exited } = await startPairing(world, 'telegram', '--person', 'ann lee');
  world.telegram.write(TELEGRAM_TOKEN, chat.second, { text: code });
  expect(await exited).toMatchObject({ code: 0, stdout: 'telegram:1002 is now Ann Lee.\n' });
  await chat.card(1, chat.second);
});

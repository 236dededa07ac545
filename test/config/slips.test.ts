import { expect, test } from 'vitest';
import { approversOn } from '../../shared/approvers.ts';
import { bot, CHAT, SLACK_CHANNEL, startWorld } from '../support/world.ts';
import { loadMain, secret } from './state-dir.ts';

const MISSING = { token: secret('missing') };

test.each([
  ['telegram', '42', ['-1001234567890', '-5', '@news']],
  ['slack', 'U0123', ['C0123', 'G0123', 'D0123']],
  ['whatsapp', '+15550100123', ['120363012345678901@g.us']],
])("on %s only a person's id makes an owner or an approver", (platform, person, groups) => {
  for (const group of groups) {
    const section = `channel_filter.${platform}`;
    const config = loadMain(`${section}.ownerUserId: ${group}\n${section}.approverUserIds: ${group}, ${person}`);
    expect(approversOn(config, platform)).toEqual([person]);
    expect(config.warnings).toEqual([1, 2].map((line) => expect.stringMatching(`^config.yaml:${line}: .*a person's`)));
  }
});

test("a channel's id as the owner's does not ungate the channel", async () => {
  const world = await startWorld({ settings: { 'channel_filter.telegram.ownerUserId': CHAT } });
  expect((await world.draft()).state).toBe('awaiting_approval');
});

test.each([
  ['a missing secret', bot('telegram.bots.1', 'new', 'other', MISSING)],
  ['no id and no token', bot('telegram.bots.1', undefined, 'other', {})],
  ['a misspelt key', bot('telegram.bots.1', 'new', 'other', { tokn: '1:a' })],
  ['only an id', { 'telegram.bots.1.id': 'new' }],
  ['a missing secret on another platform', bot('discord.bots.0', 'new', 'writer', MISSING)],
  ["the keys of Ethos's Discord example", bot('discord.apps.0', 'new', 'writer', MISSING)],
])("a bot with %s stops no other bot's posts", async (_, settings) => {
  const world = await startWorld({ settings });
  await world.until(await world.approved(), 'sent');
  expect((await fetch(`${world.url}/readyz`)).status).toBe(200);
});

test.each([
  ['a missing secret', bot('telegram.bots.1', 'new', 'writer', MISSING)],
  ['no id and no token', bot('telegram.bots.1', undefined, 'writer', {})],
  ['a misspelt list', bot('telegram.bot.1', 'new', 'writer', { token: '1:a' })],
  ['a team that is missing', { ...bot('telegram.bots.1', 'new', 'desk', {}), 'telegram.bots.1.bind.type': 'team' }],
])('a bot with %s is never replaced by another that the draft did not name', async (_, settings) => {
  const world = await startWorld({ roles: [], settings });
  const broken = { code: 'CONFIG_BROKEN', message: expect.stringMatching(/config\.yaml:\d+: /) };
  await expect(world.draft()).rejects.toMatchObject(broken);
  await expect(world.draft('hello', { bot: 'new' })).rejects.toMatchObject(broken);
  expect((await world.draft('hello', { bot: 'tg' })).botKey).toBe('tg');
});

test('a running bot whose entry breaks holds its own posts until it is mended', async () => {
  const world = await startWorld();
  const item = await world.draft();
  await world.set({ 'telegram.bots.0.token': MISSING.token });
  await world.until(await world.approve(item), { delayReason: expect.stringContaining('secrets/missing') });
  await world.until(await world.approved('other', { platform: 'slack', target: SLACK_CHANNEL }), 'sent');
  await world.set({ 'telegram.bots.0.token': '123456:rotated' });
  await world.until(item, 'sent');
});

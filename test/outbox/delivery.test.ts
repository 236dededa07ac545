import { expect, test } from 'vitest';
import { CHAT, SLACK_CHANNEL, startWorld, TELEGRAM_TOKEN } from '../support/world.ts';

test('an approved draft is posted once, by its bot, byte for byte', async () => {
  const world = await startWorld();
  const item = await world.draft('Launch 🚀 café <b>&</b>');
  expect(item.state).toBe('awaiting_approval');
  await world.approve(item);
  await world.until(item, 'sent');
  expect(world.telegram.posts).toMatchObject([
    { token: TELEGRAM_TOKEN, chatId: CHAT, text: 'Launch 🚀 café <b>&</b>' },
  ]);
  await world.until(await world.approved('hi', { platform: 'slack', target: SLACK_CHANNEL }), 'sent');
});

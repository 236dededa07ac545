import { describe, expect, test } from 'vitest';
import { APPROVE, PLATFORMS, startChats } from './chats.ts';

const CARDS_ONLY = { roles: ['cards'] };

describe.each(PLATFORMS)('on %s', (platform) => {
  /** Numbered paragraphs that take three messages. */
  const long = Array.from({ length: platform === 'slack' ? 260 : 100 }, (_, n) => `${n} ${'word '.repeat(19)}.`).join(
    '\n\n',
  );

  test('a long post comes in three messages, which no other card comes between, with buttons on the last', async () => {
    const { world, chat } = await startChats(platform, { roles: [] });
    const item = await chat.draft(long);
    await chat.draft('short');
    await world.start(['cards']);
    await chat.card(4);
    const pages = chat.cards().slice(0, 3);
    expect(pages.map(chat.draftOn).join('')).toBe(long);
    expect(pages.map((page) => chat.labels(page).length > 0)).toEqual([false, false, true]);
    await chat.tap(pages[2], APPROVE);
    await chat.shows(pages[2], /Approved by @owner/);
    expect(pages.map(chat.draftOn).join('')).toBe(long);
    expect((await world.item(item)).state).toBe('approved');
  });
});

test('on Telegram, a post with more styles than one message keeps is spread over two', async () => {
  const { chat } = await startChats('telegram', CARDS_ONLY);
  await chat.draft('**a** b\n\n'.repeat(150), { format: 'markdown' });
  await chat.card(2);
  const counts = chat.cards().map(({ message }) => message.entities.filter(({ type }) => type === 'bold').length);
  expect(counts).toEqual([99, 51]);
});

import { describe, expect, test, vi } from 'vitest';
import { pdf, png } from '../support/sample-files.ts';
import { TELEGRAM_TOKEN } from '../support/world.ts';
import { APPROVE, cardsSettled, PLATFORMS, startChats } from './chats.ts';

const CARDS_ONLY = { roles: ['cards'] };

async function attach(world, name, content, alt) {
  return { id: (await world.agent.upload({ name, content })).file.id, alt };
}

describe.each(PLATFORMS)('on %s', (platform) => {
  const isImageSend = ({ method, body }) => method === 'sendPhoto' || JSON.stringify(body).includes('slack_file');
  /** Numbered paragraphs that take three messages. */
  const long = Array.from({ length: platform === 'slack' ? 260 : 100 }, (_, n) => `${n} ${'word '.repeat(19)}.`).join(
    '\n\n',
  );
  const styled = (card, style) =>
    platform === 'telegram'
      ? card.message.entities
          .filter(({ type }) => type === style)
          .map(({ offset, length }) => card.text.slice(offset, offset + length))
      : card.message.blocks
          .filter(({ type }) => type === 'rich_text')
          .flatMap(({ elements }) => elements.flatMap(({ elements }) => elements))
          .filter((run) => run.style?.[style])
          .map(({ text }) => text);

  test('a formatted post shows its styles, addresses and files, and an edit changes only its source', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const source = '🚀\u202e **big\u200bnews** [our site](https://evil.example/x) <!channel>\n\n> quoted\n> *twice*\n';
    const attachments = [
      await attach(world, 'chart.png', png(), 'Sales by month'),
      await attach(world, 'q3.pdf', pdf()),
    ];
    const options = { format: 'markdown', attachments, mentions: true, linkPreview: true, context: 'When?\n\nPASS' };
    const item = await chat.draft(source, options);

    const card = await chat.card();
    expect(chat.images()).toHaveLength(1);
    expect(chat.draftOn(card)).toMatch(
      /^🚀<U\+202E> big<U\+200B>news our site \(https:\/\/evil.example\/x\) (?:<!channel>|@channel)\n\n▎quoted\s▎?twice$/,
    );
    expect(styled(card, 'bold')).toEqual(['big<U+200B>news', ...(platform === 'slack' ? ['@channel'] : [])]);
    expect(styled(card, 'italic')).toEqual(['twice']);
    expect(JSON.stringify(card.request.body)).not.toMatch(/text_link|"(?:link|broadcast|user)\\?"/);
    expect(chat.text(card)).toContain('revision 1\nMentions: on: this can ping people\nLink previews: on\n\n');
    expect(chat.text(card)).toContain(`Image 1 of 1 for ${item.id}: "chart.png" (image/png, `);
    expect(chat.text(card)).toContain(
      'alt text "Sales by month"\n📎 Not shown here: "q3.pdf" (application/pdf, 100 B)',
    );

    const question = await chat.question(card, '✏️ Edit');
    const offered = platform === 'slack' ? question.blocks.at(-1).element.initial_value : chat.draftOn(question);
    expect(offered.trim()).toBe(source.replace('\u202e', '<U+202E>').replace('\u200b', '<U+200B>').trim());
    await chat.answer(chat.owner, question, '**calm** news');
    const next = await chat.card(2);
    expect(styled(next, 'bold')).toEqual(['calm']);
    expect(chat.text(next)).toContain("The agent's claim (what this answers): When?↵↵PASS");
    expect(chat.images()).toHaveLength(2);
    await chat.tap(next, APPROVE);
    await world.until(item, { state: 'approved', revision: 2, format: 'markdown', attachments: item.attachments });
  });

  test('one tap formats a plain draft that looks like Markdown, and approves nothing', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const item = await chat.draft('## News\n\nIt **ships**.');
    const card = await chat.card();
    expect(chat.text(card)).toContain('looks like Markdown');
    await chat.tap(card, '🪄 Apply formatting');
    const next = await chat.card(2);
    expect(styled(next, 'bold')).toEqual(['News', 'ships']);
    expect(chat.text(next)).not.toContain('looks like Markdown');
    expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 2, format: 'markdown' });
  });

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

  test('buttons wait for a missing message, and a restart or a lost answer repeats only that one', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const says = (words) => (request) => request.posting && JSON.stringify(request.body).includes(words);
    const stuck = chat.standIn.nextRequest(says('Message 2 of 3'));
    chat.standIn.failWith((request) => (says('Message 2 of 3')(request) ? { kind: 'bad-token' } : undefined));
    const item = await chat.draft(long, { attachments: [await attach(world, 'a.png', png())] });
    await stuck;
    expect(chat.cards().map(chat.labels)).toEqual([[]]);
    await world.gateway.stop();

    const lost = new Set(['Message 2 of 3', 'Message 3 of 3']);
    chat.standIn.failWith((request) =>
      [...lost].some((words) => says(words)(request) && lost.delete(words))
        ? { kind: 'reset', stored: true }
        : undefined,
    );
    await world.start(['cards']);
    await chat.card(5);
    await cardsSettled(world);
    expect(chat.images()).toHaveLength(1);
    expect(chat.cards().map((card) => /Message (\d)/.exec(chat.text(card))[1])).toEqual(['1', '2', '2', '3', '3']);
    await chat.tap(chat.cards()[3], APPROVE);
    await world.until(item, 'approved');
  });

  test('an image that is refused, or never confirmed, leaves a notice that cannot approve', async () => {
    const { world, chat } = await startChats(platform, CARDS_ONLY);
    const attachments = [await attach(world, 'a.png', png())];
    const refusal = platform === 'slack' ? 'missing_scope' : 'IMAGE_PROCESS_FAILED';
    const faults = [
      ({ method }) => (/sendPhoto|getUploadURL/.test(method) ? { kind: 'error', name: refusal } : undefined),
      (request) => (isImageSend(request) ? { kind: 'reset', stored: true } : undefined),
    ];
    for (const [index, fault] of faults.entries()) {
      chat.standIn.failWith(fault);
      const item = await chat.draft(`draft ${index}`, { attachments });
      const card = await chat.card(index + 1);
      expect(chat.text(card)).toContain('could not all be shown here, so it cannot be approved here');
      expect(chat.labels(card)).toEqual([]);
      expect(await chat.refusalOf(card, `obx:a:${item.id}:1`)).toMatch(/^Not all of it could be shown/);
    }
    expect(chat.images()).toHaveLength(3);
    expect(world.logs.join('')).toContain(refusal);
  });
});

test('a person who had not pressed Start gets the whole card later, and not a notice', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const name = "bot can't initiate conversation with a user";
  const refusedCard = world.telegram.nextRequest(({ method }) => method === 'sendMessage');
  world.telegram.failWith(({ chatId }) => (chatId === '1001' ? { kind: 'error', name } : undefined));
  await chat.draft('hi', { attachments: [await attach(world, 'a.png', png())] });
  await refusedCard;
  await world.gateway.stop();
  world.telegram.failWith();
  await world.start(['cards']);
  expect(chat.labels(await chat.card())[0]).toContain(APPROVE);
});

test('a tap on a message that has no record approves nothing while an image has yet to arrive', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  world.telegram.failWith(({ method }) => (method === 'sendPhoto' ? { kind: 'bad-token' } : undefined));
  const { id } = await chat.draft('hi', { attachments: [await attach(world, 'a.png', png())] });
  const unknown = { token: TELEGRAM_TOKEN, message: { message_id: 900, chat: { id: 1001 } } };
  expect(await chat.refusalOf(unknown, `obx:a:${id}:1`)).toMatch(/^Not all of it could be shown/);
});

test('an image whose arrival is never recorded, as when its send kills the process, comes three times at most', async () => {
  const { world, chat } = await startChats('telegram', CARDS_ONLY);
  const run = world.store.run.bind(world.store);
  vi.spyOn(world.store, 'run').mockImplementation((script, args, more) =>
    args?.value?.includes('"remaining":0') ? Promise.reject(new Error('killed')) : run(script, args, more),
  );
  await chat.draft('', { attachments: [await attach(world, 'a.png', png())] });
  expect(chat.labels(await chat.card())).toEqual([]);
  expect(chat.images()).toHaveLength(3);
});

test('on Telegram, a post with more styles than one message keeps is spread over two', async () => {
  const { chat } = await startChats('telegram', CARDS_ONLY);
  await chat.draft('**a** b\n\n'.repeat(150), { format: 'markdown' });
  await chat.card(2);
  const counts = chat.cards().map(({ message }) => message.entities.filter(({ type }) => type === 'bold').length);
  expect(counts).toEqual([99, 51]);
});

test('on Slack, an image that is still being processed is tried again with no second upload', async () => {
  const { world, chat } = await startChats('slack', CARDS_ONLY);
  world.slack.failNext({ kind: 'error', name: 'invalid_blocks' }, 'chat.postMessage');
  await chat.draft('hi', { attachments: [await attach(world, 'a.png', png())] });
  expect(chat.labels(await chat.card())[0]).toContain(APPROVE);
  expect(world.slack.requests.filter(({ method }) => method === 'files.getUploadURLExternal')).toHaveLength(1);
});

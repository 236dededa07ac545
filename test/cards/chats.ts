// A world whose owner has a chat with each bot, and one way to use a card on either platform.
import { expect } from 'vitest';
import { slackRendering, startSlack } from '../../infra/stand-ins/slack.ts';
import { addSocketMode } from '../../infra/stand-ins/slack-socket.ts';
import { CHAT, eventually, SLACK_CHANNEL, startWorld, TELEGRAM_TOKEN } from '../support/world.ts';

export const PLATFORMS = ['telegram', 'slack'];
export const ROLES = ['publisher', 'reconciler', 'cards'];
export const APPROVE = '✅ Approve & send';
export const REJECT = '❌ Reject';

function telegramChat({ telegram }) {
  const chat = {
    standIn: telegram,
    target: CHAT,
    sendMethod: 'sendMessage',
    editMethod: 'editMessageText',
    owner: { id: 1001, username: 'owner' },
    second: { id: 1002 },
    stranger: { id: 1003, username: 'stranger' },
    isCard: (post) => post.request.body.reply_markup?.inline_keyboard,
    isImage: (post) => post.message.photo,
    text: (card) => card.text,
    draftOn: ({ text, message }) =>
      message.entities?.map(({ offset, length }) => text.slice(offset, offset + length))[0],
    rows: ({ message }) =>
      (message.reply_markup?.inline_keyboard ?? []).map((row) =>
        row.map(({ text, callback_data }) => ({ label: text, data: callback_data })),
      ),
    send: (from, card, data, key) => telegram.tap(from, card, data, key).toast,
    async ask(from, card, data) {
      await chat.send(from, card, data);
      return telegram.posts.findLast((post) => post.request.body.reply_markup?.force_reply);
    },
    async command(from, text) {
      const said = telegram.nextPost((post) => post.chatId === String(from.id) && !post.request.body.reply_markup);
      telegram.write(TELEGRAM_TOKEN, from, { text: `/${text}` });
      return (await said).text;
    },
    async answer(from, question, text, more = {}) {
      const said = telegram.nextPost((post) => post.chatId === String(from.id) && !post.request.body.reply_markup);
      telegram.write(question.token, from, { text, reply_to_message: question.message, ...more });
      return (await said).text;
    },
  };
  return chat;
}

function slackChat({ slack }, people) {
  const runsOf = ({ elements }) => elements.map(({ elements }) => elements.map(({ text }) => text).join('')).join('\n');
  const shown = (blocks) =>
    blocks.flatMap((block) =>
      block.type === 'rich_text' ? runsOf(block) : block.text ? slackRendering(block.text.text) : [],
    );
  const chat = {
    standIn: slack,
    people,
    target: SLACK_CHANNEL,
    sendMethod: 'chat.postMessage',
    editMethod: 'chat.update',
    owner: { id: 'U1001', username: 'owner' },
    second: { id: 'U1002' },
    stranger: { id: 'U1003', username: 'stranger' },
    isCard: (post) => post.message.blocks && !chat.isImage(post),
    isImage: (post) => post.message.blocks?.some(({ type }) => type === 'image'),
    text: ({ message }) => shown(message.blocks).join('\n\n'),
    draftOn({ message: { blocks } }) {
      const types = blocks.map(({ type }) => type);
      const between = blocks.slice(types.indexOf('divider'), types.lastIndexOf('divider'));
      return types.includes('divider') ? shown(between).join('') : undefined;
    },
    rows: ({ message }) =>
      message.blocks
        .filter(({ type }) => type === 'actions')
        .map(({ elements }) => elements.map(({ text, value }) => ({ label: text.text, data: value }))),
    /** Only a refusal is answered in words. */
    async send(from, card, data, key, { refused } = {}) {
      const whisper = refused && slack.nextRequest(({ method }) => method === 'chat.postEphemeral');
      await people.click(from, card, data, key);
      return whisper && slackRendering((await whisper).body.text);
    },
    async ask(from, card, data) {
      const before = people.views.length;
      await people.click(from, card, data);
      await eventually(() => expect(people.views).toHaveLength(before + 1));
      return people.views.at(-1);
    },
    async command(from, text) {
      const answer = await people.send('slash_commands', {
        command: '/outbox',
        text,
        user_id: from.id,
        channel_id: 'C0ANY',
      });
      return slackRendering(answer.text);
    },
    answer: async (from, view, text) => (await people.submit(from, view, text)).errors?.words,
  };
  return chat;
}

export async function startChats(platform, options = {}) {
  const slack = await startSlack({ rateLimits: false, ...options.standIns });
  const people = addSocketMode(slack);
  const settings = (standIns) => ({
    [`channel_filter.${platform}.ownerUserId`]: platform === 'slack' ? 'U1001' : 1001,
    'slack.apps.0.appToken': 'xapp-test-token',
    ...(typeof options.settings === 'function' ? options.settings(standIns) : options.settings),
  });
  const world = await startWorld({ roles: ROLES, ...options, slack, settings });
  const base = platform === 'slack' ? slackChat(world, people) : telegramChat(world);
  const dataOf = (card, label) => {
    const buttons = base.rows(card).flat();
    expect(buttons.map((button) => button.label)).toContain(label);
    return buttons.find((button) => button.label === label).data;
  };

  const chat = {
    ...base,
    dataOf,
    cards: (of = base.owner) => base.standIn.posts.filter((post) => post.chatId === String(of.id) && base.isCard(post)),
    images: () => base.standIn.posts.filter((post) => post.chatId === String(base.owner.id) && base.isImage(post)),
    /** The person's nth card, once it has come. */
    card: (nth = 1, of = base.owner) =>
      eventually(() => {
        expect(chat.cards(of).length).toBeGreaterThanOrEqual(nth);
        return chat.cards(of)[nth - 1];
      }),
    labels: (card) => base.rows(card).map((row) => row.map(({ label }) => label)),
    shows: (card, words) => eventually(() => expect(base.text(card)).toMatch(words)),
    offers: (card, label) => eventually(() => dataOf(card, label)),
    tap: (card, label, from = base.owner) => base.send(from, card, dataOf(card, label)),
    refusalOf: (card, data, from = base.owner, key = undefined) => base.send(from, card, data, key, { refused: true }),
    question: (card, label) => base.ask(base.owner, card, dataOf(card, label)),
    reply: async (card, label, words) => base.answer(base.owner, await chat.question(card, label), words),
    draft: (body, more) => world.draft(body, { platform, target: base.target, ...more }),
    published: () => base.standIn.posts.filter(({ chatId }) => chatId === base.target).map(({ text }) => text),
    /** Has the platform meet each post to the target, and no card, with the fault. */
    failPosts: (fault) =>
      base.standIn.failWith(({ posting, chatId }) => (posting && chatId === base.target ? fault : undefined)),
  };
  return { world, chat };
}

export async function notices(world) {
  return (await world.person.status({})).hosts.flatMap((host) => host.notices.map(({ message }) => message)).join('\n');
}

/** Resolves once no bot owes a card, so that a test can say that none is coming. */
export function cardsSettled({ store }) {
  return eventually(async () => {
    const owed = await store.read((redis) => redis.zrange(store.key('pending'), 0, '-1'));
    expect(owed.filter((marker) => marker.startsWith('cards:'))).toEqual([]);
  });
}

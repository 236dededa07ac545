import type { Credentials } from '../../../shared/config/config.ts';
import { type Adapter, NO_TIMEOUT_MS } from '../adapter.ts';
import { unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { amendMessage } from './amend.ts';
import { grammySignal, LABEL, telegramClient, telegramFailure } from './client.ts';
import { readBackChannel } from './read-back.ts';
import { receiptFor } from './receipt.ts';
import { sendPart } from './send.ts';

export function openTelegram(credentials: Credentials['telegram']): Adapter {
  const { api, close } = telegramClient(credentials, NO_TIMEOUT_MS);
  return guarded(LABEL, telegramFailure, {
    async send(post, signal, { readFile }) {
      const [first, ...rest] = await sendPart(api, post, readFile, signal);
      if (typeof first?.message_id !== 'number') return unreadable(LABEL);
      return { kind: 'sent', receipt: receiptFor(post, first, ...rest) };
    },

    amend: (post, change, signal) => amendMessage(api, post, change, signal),

    readBack: (post, query, signal) => readBackChannel(api, post, query, signal),

    // In a chat without topics Telegram ignores the topic and posts to the main chat. Topics can be switched off at any
    // time, so the answer is not remembered.
    async preflight({ chatId, threadId }, signal) {
      if (threadId === undefined) return undefined;
      const chat = await api.getChat(chatId, grammySignal(signal));
      // A private chat never reports `is_forum`. It has topics when the bot does.
      const isPrivate = chat.type === 'private';
      if (isPrivate ? (await api.getMe(grammySignal(signal))).has_topics_enabled : chat.is_forum) return undefined;
      const fix = isPrivate ? 'Threaded Mode for the bot in @BotFather' : 'Topics in the group';
      return {
        kind: 'refused',
        cause:
          `Telegram chat ${chatId} is not a forum, so a post to topic ${threadId} would land in the main chat. ` +
          `Turn on ${fix}, or propose the post without a thread.`,
      };
    },

    async reach(chatId, signal) {
      await api.getChat(chatId, grammySignal(signal));
      return { kind: 'reached' };
    },

    async lookUp(chatId, signal) {
      const { id, title, first_name, last_name, username, active_usernames } = await api.getChat(
        chatId,
        grammySignal(signal),
      );
      if (typeof id !== 'number') return { kind: 'not_sent', cause: unreadable(LABEL).cause };
      // A bot cannot write to a person by their @name.
      const names = id < 0 ? (active_usernames ?? (username ? [username] : [])) : [];
      const shown = title ?? [first_name, last_name].filter(Boolean).join(' ');
      return { kind: 'found', id: String(id), title: shown || undefined, aliases: names.map((name) => `@${name}`) };
    },

    async identify(signal) {
      return { handle: `@${(await api.getMe(grammySignal(signal))).username}` };
    },
    close,
  });
}

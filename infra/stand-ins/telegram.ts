import { isDeepStrictEqual } from 'node:util';
import { type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { type Quota, quotaKeeper } from './quota.ts';
import type { SeenRequest, StandInOptions } from './stand-in.ts';
import { type TelegramChannels, telegramChannels } from './telegram-channels.ts';
import { telegramError, telegramResult } from './telegram-replies.ts';
import { type TelegramPeople, telegramUpdates } from './telegram-updates.ts';

export { telegramError, telegramResult };

export interface TelegramOptions extends StandInOptions {
  /** The groups and private chats that have topics, each with its topic ids. Every other chat exists and has none. */
  forums?: Record<string, readonly string[]>;
  /** The numeric ids that are channels, with what `getChat` adds for each. Any @name is a channel too. */
  channels?: Record<string, { username?: string; has_protected_content?: boolean; pinned_message?: object }>;
  /** How far Telegram's clock is ahead of this machine's. */
  clockShiftMs?: () => number;
}

const FORBIDDEN = /^(?:bot |user is deactivated|the group chat was deleted)/;
const MIGRATED = 'group chat was upgraded to a supergroup chat';

function namedError(name = 'chat not found'): Reply {
  if (FORBIDDEN.test(name)) return telegramError(403, `Forbidden: ${name}`);
  if (name === 'Logged out') return telegramError(400, name);
  return telegramError(400, `Bad Request: ${name}`, name === MIGRATED ? { migrate_to_chat_id: -100999 } : undefined);
}

function rateLimited(retryAfterMs: number): Reply {
  const seconds = Math.ceil(retryAfterMs / 1000);
  return telegramError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });
}

/** The text as Telegram keeps it, or its refusal. */
function telegramText(given: unknown): string | Reply {
  if (typeof given !== 'string' || given === '') return namedError('message text is empty');
  if (!given.isWellFormed()) return namedError('strings must be encoded in UTF-8');
  if (Buffer.byteLength(given) > 32768) return namedError('text is too long');
  const text = given
    .replace(/[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g, '')
    .replace(/[^\P{Cc}\n\x7f-\x9f]/gu, ' ')
    .replace(/[\u200e\u200f](?=[\u200e\u200f])/g, '\u200c')
    .replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, '');
  if (text.trim() === '') return namedError('text must be non-empty');
  return text.length > 4096 && [...text].length > 4096 ? namedError('message is too long') : text;
}

/** The parts of a message that an edit replaces, or their refusal. */
function contentOf({ text: given, entities, reply_markup }: SeenRequest['body']) {
  const text = telegramText(given);
  if (typeof text !== 'string') return text;
  const rows = (reply_markup as { inline_keyboard?: { callback_data: string }[][] } | undefined)?.inline_keyboard ?? [];
  if (rows.flat().some(({ callback_data }) => Buffer.byteLength(callback_data) > 64))
    return namedError('BUTTON_DATA_INVALID');
  return { text, entities, reply_markup: rows.length > 0 ? reply_markup : undefined };
}

function botOf(token: string) {
  const id = Number.parseInt(token, 10) || 1;
  return { id, is_bot: true, first_name: 'Stand-in', username: `stand_in_${id}_bot` };
}

function quotasOf({ token, chatId }: SeenRequest): Quota[] {
  const quotas = [
    { key: token, burst: 30, everyMs: 1000 / 30 },
    { key: `${token} ${chatId}`, burst: 3, everyMs: 1000 },
  ];
  return /^[-@]/.test(chatId) ? [...quotas, { key: `${token} ${chatId} group`, burst: 20, everyMs: 3000 }] : quotas;
}

export async function startTelegram(
  options: TelegramOptions = {},
): Promise<HttpStandIn & TelegramPeople & TelegramChannels> {
  const journal = openJournal();
  const take = quotaKeeper(options);
  let lastMessageId = 0;
  const updates = telegramUpdates(() => ++lastMessageId);
  const date = () => Math.floor((Date.now() + (options.clockShiftMs?.() ?? 0)) / 1000);
  const channels = telegramChannels({
    posts: journal.observed.posts,
    chatOf,
    date,
    nextPrivateId: () => ++lastMessageId,
  });
  const usernames: string[] = [];

  function chatOf(chatId: string): { id: number; type: string; username?: string; is_forum?: boolean } {
    const forum = options.forums?.[chatId] && { is_forum: true };
    const username = chatId.startsWith('@') ? chatId.slice(1).toLowerCase() : undefined;
    const channel = Object.entries(options.channels ?? {}).find(
      ([id, fields]) => id === chatId || (username && username === fields.username),
    );
    if (channel) return { id: Number(channel[0]), type: 'channel', ...channel[1] };
    if (username) {
      if (!usernames.includes(username)) usernames.push(username);
      return {
        id: -1009000000001 - usernames.indexOf(username),
        type: forum ? 'supergroup' : 'channel',
        username,
        ...forum,
      };
    }
    // A private chat never reports `is_forum`, even when it has topics.
    if (!chatId.startsWith('-')) return { id: Number(chatId), type: 'private' };
    return { id: Number(chatId), type: chatId.startsWith('-100') ? 'supergroup' : 'group', ...forum };
  }

  const sendMessage: Method = (request) => {
    const { token, chatId, body } = request;
    if (!/^(?:-?\d+|@\w+)$/.test(chatId)) return namedError();
    const content = contentOf(body);
    if ('status' in content) return content;

    const topics = options.forums?.[chatId];
    const asked = body.message_thread_id?.toString();
    // Outside a forum the thread is ignored, and the post lands in the main chat.
    const threadId = topics && asked;
    if (asked === '1' || (threadId && !topics?.includes(threadId))) return namedError('message thread not found');

    const waitMs = take(quotasOf(request));
    if (waitMs) return rateLimited(waitMs);
    const chat = chatOf(chatId);
    const message = {
      message_id: chat.type === 'channel' ? channels.nextId(chatId) : ++lastMessageId,
      from: botOf(token),
      chat,
      date: date(),
      ...content,
      ...(threadId && { message_thread_id: Number(threadId), is_topic_message: true }),
    };
    journal.store(request, { threadId, text: content.text, messageId: String(message.message_id), message });
    return telegramResult(message);
  };

  const editMessageText: Method = (request) => {
    const { token, chatId, body } = request;
    const post = journal.observed.posts.findLast(
      (post) => post.messageId === String(body.message_id) && post.chatId === chatId && post.token === token,
    );
    if (!post) return namedError('message to edit not found');
    const content = contentOf(body);
    if ('status' in content) return content;
    const edited = { ...post.message, ...content };
    if (isDeepStrictEqual(edited, post.message)) return namedError('message is not modified');
    const waitMs = take(quotasOf(request));
    if (waitMs) return rateLimited(waitMs);
    Object.assign(post, { text: content.text, message: edited });
    return telegramResult(edited);
  };

  const standIn = await startHttpStandIn(
    {
      basePath: '',
      postingMethod: 'sendMessage',
      methods: {
        sendMessage,
        editMessageText,
        ...updates.methods,
        ...channels.methods,
        getMe: ({ token }) =>
          telegramResult({
            ...botOf(token),
            has_topics_enabled: Object.keys(options.forums ?? {}).some((id) => Number(id) > 0),
          }),
        getChat: ({ chatId }) => telegramResult(chatOf(chatId)),
      },
      read(http, body) {
        const [, token = '', method = ''] = /^\/bot([^/]+)\/(\w+)/.exec(http.url ?? '') ?? [];
        return { token, method, chatId: String(body.chat_id ?? '') };
      },
      rateLimited,
      error: namedError,
      badToken: telegramError(401, 'Unauthorized'),
      serverError: telegramError(500, 'Internal Server Error: restart'),
      unknownMethod: telegramError(404, 'Not Found'),
    },
    journal,
    options,
  );
  return { ...standIn, ...updates.people, ...channels.controls };
}

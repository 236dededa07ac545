import { type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { type Quota, quotaKeeper } from './quota.ts';
import type { SeenRequest, StandInOptions } from './stand-in.ts';

export interface TelegramOptions extends StandInOptions {
  /** The chats that are forums, each with its topic ids. Every other chat exists and is no forum. */
  forums?: Record<string, readonly string[]>;
}

const FORBIDDEN = /^(?:bot |user is deactivated|the group chat was deleted)/;
const MIGRATED = 'group chat was upgraded to a supergroup chat';

export function telegramResult(result: unknown): Reply {
  return { status: 200, json: { ok: true, result } };
}

export function telegramError(status: number, description: string, parameters?: object): Reply {
  return { status, json: { ok: false, error_code: status, description, parameters } };
}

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
export function telegramText(given: unknown): string | Reply {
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

export function startTelegram(options: TelegramOptions = {}): Promise<HttpStandIn> {
  const journal = openJournal();
  const take = quotaKeeper(options);
  let lastMessageId = 0;

  function chatOf(chatId: string) {
    const forum = options.forums?.[chatId] && { is_forum: true };
    if (chatId.startsWith('@')) {
      return { id: -1009000000001, type: forum ? 'supergroup' : 'channel', username: chatId.slice(1), ...forum };
    }
    const type = chatId.startsWith('-100') ? 'supergroup' : chatId.startsWith('-') ? 'group' : 'private';
    return { id: Number(chatId), type, ...forum };
  }

  const sendMessage: Method = (request) => {
    const { token, chatId, body } = request;
    if (!/^(?:-?\d+|@\w+)$/.test(chatId)) return namedError();
    const text = telegramText(body.text);
    if (typeof text !== 'string') return text;

    const topics = options.forums?.[chatId];
    const asked = body.message_thread_id?.toString();
    // Outside a forum the thread is ignored, and the post lands in the main chat.
    const threadId = topics && asked;
    if (asked === '1' || (threadId && !topics?.includes(threadId))) return namedError('message thread not found');

    const waitMs = take(quotasOf(request));
    if (waitMs) return rateLimited(waitMs);
    const message = {
      message_id: ++lastMessageId,
      from: botOf(token),
      chat: chatOf(chatId),
      date: Math.floor(Date.now() / 1000),
      text,
      reply_markup: body.reply_markup,
      ...(threadId && { message_thread_id: Number(threadId), is_topic_message: true }),
    };
    journal.store(request, { threadId, text, messageId: String(message.message_id), message });
    return telegramResult(message);
  };

  return startHttpStandIn(
    {
      basePath: '',
      postingMethod: 'sendMessage',
      methods: {
        sendMessage,
        getMe: ({ token }) => telegramResult(botOf(token)),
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
}

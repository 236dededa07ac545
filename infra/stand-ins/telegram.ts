import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { type Quota, quotaKeeper } from './quota.ts';
import { nested } from './request-body.ts';
import type { SeenFile, SeenRequest, StandInOptions } from './stand-in.ts';
import { type TelegramChannels, telegramChannels } from './telegram-channels.ts';
import {
  BadRequest,
  captionContent,
  formattedText,
  type Media,
  mediaContent,
  readTelegram,
} from './telegram-content.ts';
import { telegramError, telegramResult } from './telegram-replies.ts';
import { type TelegramPeople, telegramUpdates } from './telegram-updates.ts';

export { readTelegram, telegramError, telegramResult };

export interface TelegramOptions extends StandInOptions {
  /** The groups and private chats that have topics, each with its topic ids. Every other chat exists and has none. */
  forums?: Record<string, readonly string[]>;
  /** The numeric ids that are channels, with what `getChat` adds for each. Any @name is a channel too. */
  channels?: Record<
    string,
    { title?: string; username?: string; has_protected_content?: boolean; pinned_message?: object }
  >;
  /** How far Telegram's clock is ahead of this machine's. */
  clockShiftMs?: () => number;
}

const FORBIDDEN = /^(?:bot |user is deactivated|the group chat was deleted)/;
const DELETABLE_SECONDS = 48 * 3600;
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

function keyboardOf(reply_markup: unknown) {
  const markup = nested<{ inline_keyboard?: { callback_data?: string }[][] }>(reply_markup);
  const buttons = markup?.inline_keyboard?.flat() ?? [];
  if (buttons.some(({ callback_data = '' }) => Buffer.byteLength(callback_data) > 64)) {
    throw new BadRequest('BUTTON_DATA_INVALID');
  }
  return buttons.length > 0 ? markup : undefined;
}

/** What one message holds. `fields` are the API's. */
interface Content {
  text: string;
  fields: object;
  files?: SeenFile[];
}

function textContent(body: SeenRequest['body']): Content {
  if (typeof body.text !== 'string' || body.text === '') throw new BadRequest('message text is empty');
  const { text, entities } = formattedText(body.text, body.entities);
  if (text.trim() === '') throw new BadRequest('text must be non-empty');
  if (text.length > 4096 && [...text].length > 4096) throw new BadRequest('message is too long');
  return { text, fields: { text, entities } };
}

function albumContent(body: SeenRequest['body']): Content[] {
  const album = nested<Media[]>(body.media) ?? [];
  if (album.length < 2 || album.length > 10) throw new BadRequest('wrong number of messages in the media group');
  if (new Set(album.map(({ type }) => type)).size > 1) {
    throw new BadRequest("document can't be mixed with other media types");
  }
  const media_group_id = randomUUID();
  return album
    .map((media) => mediaContent(body, media))
    .map((content) => ({ ...content, fields: { ...content.fields, media_group_id } }));
}

/** Answers a BadRequest that the method throws. */
function refusing(method: (request: SeenRequest) => Reply): Method {
  return (request) => {
    try {
      return method(request);
    } catch (error) {
      if (error instanceof BadRequest) return namedError(error.message);
      throw error;
    }
  };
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

  /** Outside channels, only the bots' own posts can be replied to. */
  function parentOf({ chatId, body }: SeenRequest): string | undefined {
    const reply = nested<{ message_id: number; allow_sending_without_reply?: boolean }>(body.reply_parameters);
    if (!reply) return undefined;
    const id = String(reply.message_id);
    const exists =
      chatOf(chatId).type === 'channel'
        ? channels.has(chatId, reply.message_id)
        : journal.observed.posts.some((post) => post.messageId === id && post.chatId === chatId);
    if (!exists && !reply.allow_sending_without_reply) throw new BadRequest('message to be replied not found');
    return exists ? id : undefined;
  }

  /** Posts one message for each content. */
  function send(request: SeenRequest, contents: Content[]): Reply {
    const { token, chatId, body } = request;
    if (!/^(?:-?\d+|@\w+)$/.test(chatId)) return namedError();
    const [reply_markup, replyTo] = [keyboardOf(body.reply_markup), parentOf(request)];

    const topics = options.forums?.[chatId];
    const asked = body.message_thread_id?.toString();
    // Outside a forum the thread is ignored, and the post lands in the main chat.
    const threadId = topics && asked;
    if (asked === '1' || (threadId && !topics?.includes(threadId))) return namedError('message thread not found');

    const waitMs = take(quotasOf(request));
    if (waitMs) return rateLimited(waitMs);
    const chat = chatOf(chatId);
    const messages = contents.map(({ text, fields, files }) => {
      const message = {
        message_id: chat.type === 'channel' ? channels.nextId(chatId) : ++lastMessageId,
        from: botOf(token),
        chat,
        date: date(),
        ...fields,
        reply_markup,
        ...(replyTo && { reply_to_message: { message_id: Number(replyTo) } }),
        ...(threadId && { message_thread_id: Number(threadId), is_topic_message: true }),
      };
      journal.store(request, { threadId, text, files, replyTo, messageId: String(message.message_id), message });
      return message;
    });
    return telegramResult(messages.length > 1 ? messages : messages[0]);
  }

  const sendFile = (type: string) =>
    refusing((request) => {
      const { body } = request;
      return send(request, [mediaContent(body, { ...body, type, media: body[type] })]);
    });

  const ownPost = ({ token, chatId, body }: SeenRequest) =>
    journal.observed.posts.findLast(
      (post) =>
        post.messageId === String(body.message_id) &&
        chatOf(post.chatId).id === chatOf(chatId).id &&
        post.token === token,
    );

  const editing = (what: 'text' | 'caption') =>
    refusing((request) => {
      const { body } = request;
      const post = ownPost(request);
      if (!post) return namedError('message to edit not found');
      if (what !== (post.files ? 'caption' : 'text')) return namedError(`there is no ${what} in the message to edit`);
      const content = post.files ? captionContent(body.caption, body.caption_entities) : textContent(body);
      const edited = { ...post.message, ...content.fields, reply_markup: keyboardOf(body.reply_markup) };
      if (isDeepStrictEqual(edited, post.message)) return namedError('message is not modified');
      const waitMs = take(quotasOf(request));
      if (waitMs) return rateLimited(waitMs);
      Object.assign(post, { text: content.text, message: edited });
      return telegramResult(edited);
    });

  const deleteMessage: Method = (request, response) => {
    const post = ownPost(request);
    if (!post) return channels.methods.deleteMessage(request, response);
    if (date() - Number(post.message.date) >= DELETABLE_SECONDS) return namedError("message can't be deleted");
    journal.remove(post);
    return telegramResult(true);
  };

  const standIn = await startHttpStandIn(
    {
      basePath: '',
      isPosting: ({ method }) => /^send(?:Message|Photo|Document|MediaGroup)$/.test(method),
      methods: {
        sendMessage: refusing((request) => send(request, [textContent(request.body)])),
        sendPhoto: sendFile('photo'),
        sendDocument: sendFile('document'),
        sendMediaGroup: refusing((request) => send(request, albumContent(request.body))),
        editMessageText: editing('text'),
        editMessageCaption: editing('caption'),
        ...updates.methods,
        ...channels.methods,
        deleteMessage,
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

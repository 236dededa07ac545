// The people's side of the Telegram stand-in: their taps and messages, and the long poll that fetches them.
import { EventEmitter, once } from 'node:events';
import type { Method } from './http-stand-in.ts';
import type { SeenPost } from './stand-in.ts';
import { telegramError, telegramResult } from './telegram-replies.ts';

export interface TelegramUser {
  id: number;
  username?: string;
}

export interface SentTap {
  /** The callback query's id. */
  id: string;
  /** What the bot answered it with. */
  toast: Promise<string>;
}

export interface TelegramPeople {
  /** Sends `data` from the message, as a client may whatever its buttons hold. Give an `id` to replay a tap. */
  tap(from: TelegramUser, post: Pick<SeenPost, 'token' | 'message'>, data: string, id?: string): SentTap;
  /** A message to the bot in the person's own chat. `fields` add to it, such as `reply_to_message` or `entities`. */
  write(token: string, from: TelegramUser, fields: object): void;
  /** Any update at all. */
  push(token: string, update: object): void;
  /** The updates that the bot has not confirmed. */
  unconfirmed(token: string): object[];
}

interface Inbox {
  updates: { update_id: number }[];
  webhook?: string;
  /** Ends the poll that is waiting. */
  release?: (how: 'done' | 'conflict') => void;
}

export function telegramUpdates(nextMessageId: () => number) {
  const inboxes = new Map<string, Inbox>();
  const toasts = new EventEmitter();
  let lastUpdateId = 0;

  function inboxOf(token: string): Inbox {
    const inbox = inboxes.get(token) ?? { updates: [] };
    inboxes.set(token, inbox);
    return inbox;
  }

  function push(token: string, update: object): void {
    const inbox = inboxOf(token);
    inbox.updates.push({ ...structuredClone(update), update_id: ++lastUpdateId });
    inbox.release?.('done');
  }

  const getUpdates: Method = async ({ token, body }, response) => {
    const inbox = inboxOf(token);
    if (inbox.webhook) return telegramError(409, "Conflict: can't use getUpdates method while webhook is active");
    inbox.release?.('conflict');
    inbox.updates = inbox.updates.filter(({ update_id }) => update_id >= Number(body.offset ?? 0));
    if (inbox.updates.length === 0 && Number(body.timeout) > 0) {
      const how = await new Promise((resolve) => {
        inbox.release = resolve;
        const timer = setTimeout(resolve, Math.min(Number(body.timeout), 50) * 1000, 'done');
        response.once('close', () => {
          clearTimeout(timer);
          resolve('done');
        });
      });
      if (how === 'conflict') return telegramError(409, 'Conflict: terminated by other getUpdates request');
    }
    return telegramResult(inbox.updates.slice(0, Number(body.limit ?? 100)));
  };

  const setWebhook: Method = ({ token, body }) => {
    inboxOf(token).webhook = String(body.url ?? '');
    inboxOf(token).release?.('conflict');
    return telegramResult(true);
  };

  const getWebhookInfo: Method = ({ token }) => {
    const { webhook: url = '', updates } = inboxOf(token);
    return telegramResult({ url, has_custom_certificate: false, pending_update_count: updates.length });
  };

  const answerCallbackQuery: Method = ({ body: { callback_query_id: id, text = '' } }) => {
    if (String(text).length > 200) return telegramError(400, 'Bad Request: MESSAGE_TOO_LONG');
    return toasts.emit(`toast ${id}`, text)
      ? telegramResult(true)
      : telegramError(400, 'Bad Request: query is too old and response timeout expired or query ID is invalid');
  };

  const people: TelegramPeople = {
    push,
    tap(from, { token, message }, data, id = `query-${lastUpdateId + 1}`) {
      const toast = once(toasts, `toast ${id}`).then(([text]) => String(text));
      push(token, { callback_query: { id, from, message, chat_instance: '1', data } });
      return { id, toast };
    },
    write(token, from, fields) {
      const [chat, date] = [{ id: from.id, type: 'private' }, Math.floor(Date.now() / 1000)];
      push(token, { message: { message_id: nextMessageId(), from, chat, date, ...fields } });
    },
    unconfirmed: (token) => inboxOf(token).updates,
  };
  toasts.setMaxListeners(0);
  return {
    people,
    methods: { getUpdates, setWebhook, deleteWebhook: setWebhook, getWebhookInfo, answerCallbackQuery },
  };
}

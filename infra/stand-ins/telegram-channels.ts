// The Telegram stand-in's channels: their own run of message ids, what others post there, and forwards out of them.
import type { Method } from './http-stand-in.ts';
import type { SeenPost } from './stand-in.ts';
import { telegramError, telegramResult } from './telegram-replies.ts';

export interface Forward {
  to: string;
  messageId: number;
  text: unknown;
  silent: boolean;
  deleted: boolean;
}

export interface TelegramChannels {
  /** Adds a message that no bot sent, with these fields, and returns its id. */
  postByHand(chatId: string, fields: object | 'service message' | 'deleted'): number;
  /** Every forward that was made. They are not in `posts`. */
  forwards: Forward[];
}

interface Surroundings {
  posts: SeenPost[];
  chatOf(chatId: string): { id: number; has_protected_content?: boolean };
  /** Telegram's clock, in seconds. */
  date(): number;
  nextPrivateId(): number;
}

type Entry = Record<string, unknown> | 'service message' | 'deleted' | 'by a bot';

export function telegramChannels({ posts, chatOf, date, nextPrivateId }: Surroundings) {
  const histories = new Map<number, Entry[]>();
  const forwards: Forward[] = [];

  /** A message's id is its place in the history, from 1. The first says that the channel was created. */
  function historyOf(chatId: string): Entry[] {
    const history = histories.get(chatOf(chatId).id) ?? ['service message'];
    histories.set(chatOf(chatId).id, history);
    return history;
  }

  function messageAt(chatId: string, id: number) {
    const entry = historyOf(chatId)[id - 1];
    if (entry !== 'by a bot') return entry;
    return posts.find((post) => post.messageId === String(id) && chatOf(post.chatId).id === chatOf(chatId).id)?.message;
  }

  const forwardMessage: Method = ({ chatId, body }) => {
    const [from, id] = [String(body.from_chat_id), Number(body.message_id)];
    const original = messageAt(from, id);
    if (!original || original === 'deleted') return telegramError(400, 'Bad Request: message to forward not found');
    if (original === 'service message' || chatOf(from).has_protected_content) {
      return telegramError(400, "Bad Request: the message can't be forwarded");
    }
    const { text, entities, caption, caption_entities, photo, document } = original;
    // A forward of a forward names the first message as its origin.
    const origin = original.forward_origin ?? {
      type: 'channel',
      chat: chatOf(from),
      message_id: id,
      date: original.date,
    };
    const message_id = nextPrivateId();
    forwards.push({ to: chatId, messageId: message_id, text, silent: !!body.disable_notification, deleted: false });
    const content = { text, entities, caption, caption_entities, photo, document };
    return telegramResult({ message_id, chat: chatOf(chatId), date: date(), forward_origin: origin, ...content });
  };

  const deleteMessage: Method = ({ chatId, body }) => {
    const forward = forwards.find(({ to, messageId }) => to === chatId && messageId === Number(body.message_id));
    if (!forward || forward.deleted) return telegramError(400, 'Bad Request: message to delete not found');
    forward.deleted = true;
    return telegramResult(true);
  };

  const controls: TelegramChannels = {
    forwards,
    postByHand: (chatId, fields) =>
      historyOf(chatId).push(typeof fields === 'string' ? fields : { date: date(), ...fields }),
  };
  return {
    controls,
    methods: { forwardMessage, deleteMessage },
    has: (chatId: string, id: number) => (messageAt(chatId, id) ?? 'deleted') !== 'deleted',
    nextId: (chatId: string) => historyOf(chatId).push('by a bot'),
  };
}

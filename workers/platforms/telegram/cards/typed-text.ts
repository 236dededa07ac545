// Telegram's apps change a message before the bot sees it. Where what was typed cannot be told, the reply is refused.
import type { Message, MessageEntity, Update } from 'grammy/types';
import { telegram } from '../../../../shared/platforms/telegram.ts';

/** These only decorate characters that are all still there. */
const HARMLESS: readonly MessageEntity['type'][] = [
  'mention',
  'hashtag',
  'cashtag',
  'bot_command',
  'url',
  'email',
  'phone_number',
  'custom_emoji',
];

/** Pieces of one message are sent together. */
const PIECE_SECONDS = 2;

/** The new draft, unless the app has turned some of it, such as `**this**`, into formatting and dropped the marks. */
export function typedDraft({ text = '', entities = [] }: Message): string | undefined {
  const [format, ...others] = entities.filter(({ type }) => !HARMLESS.includes(type));
  if (!format) return text;
  // A word straight after the opening ``` is taken out of the text, as the block's language.
  const isBlock = format.type === 'pre' && !format.language;
  return isBlock && others.length === 0 && format.length === text.length ? text : undefined;
}

/** A reason is read by people and models, so it loses nothing with its bold, but it would with a link's address. */
export function typedReason({ text = '', entities = [] }: Message): string {
  return [text, ...entities.flatMap((entity) => (entity.type === 'text_link' ? [entity.url] : []))].join(' ');
}

/** An app cuts text that is too long for one message, at a break in the second half of the limit. */
export function mayBeFirstPiece({ text = '', reply_to_message }: Message): boolean {
  const isLong = text.length >= telegram.maxLength / 2;
  return isLong && reply_to_message !== undefined;
}

export function wasSplit(first: Message, following: Update[]): boolean {
  return (
    mayBeFirstPiece(first) &&
    following.some(({ message }) => message?.chat.id === first.chat.id && message.date - first.date <= PIECE_SECONDS)
  );
}

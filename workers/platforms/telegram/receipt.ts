import type { Message } from 'grammy/types';
import type { Receipt } from '../../../shared/model/item.ts';
import { readsDifferently } from '../echo.ts';

/** The text as Telegram stores it. The rules are those of TDLib's `clean_input_string` and `fix_formatted_text`. */
export function storedText(text: string): string {
  return text
    .replace(/[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g, '')
    .replace(/[^\P{Cc}\n\x7f-\x9f]/gu, ' ')
    .replace(/[\u200e\u200f](?=[\u200e\u200f])/g, '\u200c')
    .replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, '');
}

/** `given` is the text that was sent, and `message` what Telegram made of it. */
export function receiptFor(
  given: string,
  { chat, message_id, message_thread_id, text }: Pick<Message, 'chat' | 'message_id' | 'message_thread_id' | 'text'>,
): Receipt {
  const receipt = { messageId: String(message_id), ...(readsDifferently(given, text) && { altered: true }) };
  // Only channels and supergroups have links to their messages.
  if (chat?.type !== 'channel' && chat?.type !== 'supergroup') return receipt;
  const place = chat.username ?? `c/${String(chat.id).replace(/^-100/, '')}`;
  return { ...receipt, url: `https://t.me/${place}/${message_thread_id ? `${message_thread_id}/` : ''}${message_id}` };
}

import type { Message } from 'grammy/types';
import type { Receipt } from '../../../shared/model/item.ts';
import type { Part } from '../../../shared/model/part.ts';
import { readsDifferently } from '../echo.ts';
import { type Echo, hasFormattingOf } from './entities.ts';

type Sent = Echo & Pick<Message, 'chat' | 'message_id' | 'message_thread_id'>;

/** The messages are what Telegram made of the part. */
export function receiptFor(part: Part, ...messages: [Sent, ...Sent[]]): Receipt {
  const { chat, message_id, message_thread_id } = messages[0];
  const echo = messages.find(({ caption }) => caption) ?? messages[0];
  const echoed = part.files ? (echo.caption ?? '') : echo.text;
  const altered = echoed !== undefined && (readsDifferently(part.text, echoed) || !hasFormattingOf(part, echo));
  const receipt = {
    messageId: String(message_id),
    ...(messages.length > 1 && { messageIds: messages.map((message) => String(message.message_id)) }),
    ...(altered && { altered }),
  };
  // Only channels and supergroups have links to their messages.
  if (chat?.type !== 'channel' && chat?.type !== 'supergroup') return receipt;
  const place = chat.username ?? `c/${String(chat.id).replace(/^-100/, '')}`;
  return { ...receipt, url: `https://t.me/${place}/${message_thread_id ? `${message_thread_id}/` : ''}${message_id}` };
}

import type { Message, MessageEntity } from 'grammy/types';
import type { Receipt } from '../../../shared/model/item.ts';
import type { Part } from '../../../shared/model/part.ts';
import { readsDifferently } from '../echo.ts';

/** The text as Telegram stores it. The rules are those of TDLib's `clean_input_string` and `fix_formatted_text`. */
export function storedText(text: string): string {
  return text
    .replace(/[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g, '')
    .replace(/[^\P{Cc}\n\x7f-\x9f]/gu, ' ')
    .replace(/[\u200e\u200f](?=[\u200e\u200f])/g, '\u200c')
    .replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, '');
}

export function entitiesOf({ markup }: Part): MessageEntity[] | undefined {
  return Array.isArray(markup) && markup.length > 0 ? markup : undefined;
}

type Echo = Pick<Message, 'text' | 'entities' | 'caption' | 'caption_entities'>;

/** Telegram finds other kinds by itself, such as addresses and hashtags. */
const FORMATTING = /^(?:bold|italic|underline|strikethrough|spoiler|code|pre|(?:expandable_)?blockquote|text_link)$/;

/** The formatting of each visible character. Telegram splits, joins and trims entities without changing that. */
function formattingOf(text: string, entities: MessageEntity[] = []): string {
  const styles: Set<string>[] = [];
  for (const entity of entities.filter(({ type }) => FORMATTING.test(type))) {
    const { type, offset, length } = entity;
    const url = entity.type === 'text_link' ? hrefOf(entity.url) : '';
    // A link whose label is its own address may come back as a plain address.
    if (url && url === hrefOf(text.slice(offset, offset + length))) continue;
    for (let at = offset; at < offset + length; at++) styles[at] = (styles[at] ?? new Set()).add(type + url);
  }
  if (styles.length === 0) return '';
  const visible = text
    .split('')
    .flatMap((unit, at) => (storedText(unit).trim() ? [[...(styles[at] ?? [])].sort()] : []));
  return visible.join(';');
}

function hrefOf(address: string): string {
  return URL.canParse(address) ? new URL(address).href : address;
}

export function hasFormattingOf(part: Part, { text, entities, caption = '', caption_entities }: Echo): boolean {
  return formattingOf(part.text, entitiesOf(part)) === formattingOf(text ?? caption, entities ?? caption_entities);
}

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

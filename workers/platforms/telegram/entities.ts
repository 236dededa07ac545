// The entities that a post is sent with, and whether a message that Telegram stored has the same formatting.
import type { Message, MessageEntity } from 'grammy/types';
import type { Part } from '../../../shared/model/part.ts';
import type { Post } from '../../../shared/model/post.ts';
import { MAX_ENTITIES } from '../../../shared/platforms/telegram.ts';
import { storedText } from './stored-text.ts';

export type Echo = Pick<Message, 'text' | 'entities' | 'caption' | 'caption_entities'>;

/** Telegram finds other kinds by itself, such as addresses and hashtags. */
const FORMATTING = /^(?:bold|italic|underline|strikethrough|spoiler|code|pre|(?:expandable_)?blockquote|text_link)$/;
/** Telegram looks for no @name inside these. */
const OPAQUE = /^(?:code|pre|text_link)$/;
/** The first branch skips the path of an address, where an @ is no mention. */
const NAME = /(?:\.\p{L}{2,63}(?::\d+)?[/?#]|:\/\/)\S*|(?<![\p{L}\p{N}_])@(\w{4,32})(?![\p{L}\p{N}_])/gu;

const profileOf = (name: string) => `tg://resolve?domain=${name}`;
const markupOf = ({ markup }: Part) => (markup ?? []) as MessageEntity[];

/** Telegram notifies each @name that it finds, and has no switch for that. A link to the profile looks the same. */
function namesAsLinks(text: string, formatting: MessageEntity[]): MessageEntity[] {
  const opaque = formatting.filter(({ type }) => OPAQUE.test(type));
  return [...text.matchAll(NAME)].flatMap(({ 0: { length }, 1: name, index: offset }) => {
    if (!name || opaque.some((one) => one.offset < offset + length && offset < one.offset + one.length)) return [];
    return { type: 'text_link', offset, length, url: profileOf(name) };
  });
}

export function entitiesOf(post: Post): MessageEntity[] | undefined {
  const formatting = markupOf(post);
  const links = post.mentions || !post.text.includes('@') ? [] : namesAsLinks(post.text, formatting);
  const entities = [...formatting, ...links.slice(0, Math.max(0, MAX_ENTITIES - formatting.length))];
  return entities.length > 0 ? entities : undefined;
}

function hrefOf(address: string): string {
  return URL.canParse(address) ? new URL(address).href : address;
}

/** The formatting of each visible character. Telegram splits, joins and trims entities without changing that. */
function formattingOf(text: string, entities: MessageEntity[] = []): string {
  const styles: Set<string>[] = [];
  for (const entity of entities.filter(({ type }) => FORMATTING.test(type))) {
    const { type, offset, length } = entity;
    const [url, label] = [entity.type === 'text_link' ? hrefOf(entity.url) : '', text.slice(offset, offset + length)];
    // A link that leads where its label says reads the same as the bare address or @name.
    if (url && (url === hrefOf(label) || url === profileOf(label.slice(1)))) continue;
    for (let at = offset; at < offset + length; at++) styles[at] = (styles[at] ?? new Set()).add(type + url);
  }
  if (styles.length === 0) return '';
  const stylesAt = (unit: string, at: number) => (storedText(unit).trim() ? [[...(styles[at] ?? [])].sort()] : []);
  return text.split('').flatMap(stylesAt).join(';');
}

export function hasFormattingOf(part: Part, { text, entities, caption = '', caption_entities }: Echo): boolean {
  return formattingOf(part.text, markupOf(part)) === formattingOf(text ?? caption, entities ?? caption_entities);
}

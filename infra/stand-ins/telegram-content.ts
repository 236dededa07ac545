// Telegram's rules for what a message holds: its text, entities and files.
import { nested, Upload } from './request-body.ts';
import type { Reading, SeenFile, SeenPost, SeenRequest } from './stand-in.ts';

interface Entity {
  type: string;
  offset: number;
  length: number;
  url?: string;
  language?: string;
}

/** The description of a 400. */
export class BadRequest extends Error {}

const MAX_ENTITIES = 100;
const MB = 1024 * 1024;
const STYLES: Record<string, string> = {
  strikethrough: 'strike',
  text_link: 'link',
  blockquote: 'quote',
  expandable_blockquote: 'quote',
};
const FONT = /^(?:bold|italic|underline|strikethrough|spoiler)$/;
const CODE = /^(?:code|pre)$/;
const QUOTE = /blockquote$/;
const OTHER = /^(?:text_link|text_mention|mention|hashtag|cashtag|bot_command|url|email|phone_number)$/;

const endOf = ({ offset, length }: Entity) => offset + length;

function cleaned(text: string): string {
  return text
    .replace(/[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g, '')
    .replace(/[^\P{Cc}\n\x7f-\x9f]/gu, ' ')
    .replace(/[\u200e\u200f](?=[\u200e\u200f])/g, '\u200c');
}

function checkEntity(text: string, entity: Entity): void {
  const { type, offset, length, url } = entity;
  if (![FONT, CODE, QUOTE, OTHER].some((kind) => kind.test(type))) {
    throw new BadRequest("can't parse MessageEntity: Unsupported type specified");
  }
  if (!(offset >= 0 && length >= 0 && endOf(entity) <= text.length)) {
    throw new BadRequest(`entity beginning at UTF-16 offset ${offset} ends after the end of the text`);
  }
  if (!text.slice(offset, endOf(entity)).isWellFormed()) {
    throw new BadRequest(`entity beginning at UTF-16 offset ${offset} ends in a middle of a UTF-16 symbol`);
  }
  if (type === 'text_link' && !(/^(?:https?|tg|ton):/i.test(url ?? '') && URL.canParse(url ?? ''))) {
    throw new BadRequest(`entity URL '${url}' is invalid: Wrong HTTP URL`);
  }
}

/** `outer` starts no later than `inner`. */
function canCoexist(outer: Entity, inner: Entity): boolean {
  if (inner.offset >= endOf(outer)) return true;
  if (QUOTE.test(outer.type)) return !QUOTE.test(inner.type) && endOf(inner) <= endOf(outer);
  if (CODE.test(outer.type)) return false;
  return FONT.test(outer.type) || (FONT.test(inner.type) && endOf(inner) <= endOf(outer));
}

/** The text and entities as Telegram keeps them. It drops, without an error, entities that clash or are too many. */
export function formattedText(given: string, givenEntities: unknown): { text: string; entities?: Entity[] } {
  if (!given.isWellFormed()) throw new BadRequest('strings must be encoded in UTF-8');
  if (Buffer.byteLength(given) > 32768) throw new BadRequest('text is too long');
  const whole = cleaned(given);
  const text = whole.replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, '');
  const moved = (at: number) =>
    Math.min(text.length, Math.max(0, cleaned(given.slice(0, at)).length - whole.indexOf(text)));
  const rank = ({ type }: Entity) => [CODE, OTHER, FONT, QUOTE].findIndex((kind) => kind.test(type));
  const entities: Entity[] = [];
  const asked = [...(nested<Entity[]>(givenEntities) ?? [])];
  for (const entity of asked.sort((a, b) => a.offset - b.offset || b.length - a.length || rank(b) - rank(a))) {
    checkEntity(given, entity);
    const kept = { ...entity, offset: moved(entity.offset), length: moved(endOf(entity)) - moved(entity.offset) };
    if (kept.length > 0 && entities.every((outer) => canCoexist(outer, kept))) entities.push(kept);
  }
  return { text, entities: entities.length > 0 ? entities.slice(0, MAX_ENTITIES) : undefined };
}

/** Only a PNG's dimensions are read. */
function checkPhoto({ imageType, bytes, head }: Upload): void {
  if (bytes > 10 * MB) throw new BadRequest(`file of size ${bytes} bytes is too big for a photo`);
  if (!imageType) throw new BadRequest('IMAGE_PROCESS_FAILED');
  if (imageType !== 'image/png') return;
  const [width, height] = [head.readUInt32BE(16), head.readUInt32BE(20)];
  if (width + height > 10_000 || width > 20 * height || height > 20 * width) {
    throw new BadRequest('PHOTO_INVALID_DIMENSIONS');
  }
}

export interface Media {
  type: string;
  media: unknown;
  caption?: unknown;
  caption_entities?: unknown;
}

export function captionContent(caption: unknown, captionEntities: unknown) {
  const { text, entities } = formattedText(String(caption ?? ''), captionEntities);
  if ([...text].length > 1024) throw new BadRequest('message caption is too long');
  return { text, fields: { caption: text || undefined, caption_entities: entities } };
}

/** A photo or a document with its caption: the message's fields, and the file as readers get it. */
export function mediaContent(body: SeenRequest['body'], { type, media, caption, caption_entities }: Media) {
  const upload = typeof media === 'string' ? body[media.replace('attach://', '')] : media;
  if (!(upload instanceof Upload)) throw new BadRequest(`there is no ${type} in the request`);
  if (upload.bytes === 0) throw new BadRequest('file must be non-empty');
  if (upload.bytes > 50 * MB) throw new BadRequest('file is too big');
  if (type === 'photo') checkPhoto(upload);
  const { text, fields: captionFields } = captionContent(caption, caption_entities);
  const stored = { file_id: upload.sha256, file_unique_id: upload.sha256.slice(0, 16), file_size: upload.bytes };
  const fields = {
    ...(type === 'photo' ? { photo: [stored] } : { document: { ...stored, file_name: upload.name } }),
    ...captionFields,
  };
  const files: SeenFile[] = [upload.seenAs(type === 'photo' ? 'image' : 'file')];
  return { text, fields, files };
}

export function readTelegram({ text, message }: Pick<SeenPost, 'text' | 'message'>): Reading {
  const entities = (message.entities ?? message.caption_entities ?? []) as Entity[];
  // An @name that links to its own profile looks like any other.
  const isName = ({ url, offset, length }: Entity) =>
    url === `tg://resolve?domain=${text.slice(offset + 1, offset + length)}`;
  const spans = entities
    .filter((entity) => !isName(entity))
    .map(({ type, offset, length, url, language }) => ({
      style: STYLES[type] ?? type,
      start: offset,
      end: offset + length,
      url,
      language,
    }));
  return { text, spans };
}

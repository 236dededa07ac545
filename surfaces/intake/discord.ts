// The payload of a Discord webhook.
import type { RootContent } from 'mdast';
import { readBlocks, readInline } from './chat-markup.ts';
import { DISCORD } from './discord-markup.ts';
import { control, heading, type Inline, joined, labelled, linked, paragraphs, timeText, words } from './nodes.ts';
import { type Converted, type Fields, senderNotes } from './payload.ts';
import { quoted } from './submission.ts';

/** Slack's payloads have none of these. */
export const DISCORD_CONTENT = ['content', 'embeds', 'components', 'poll'];
const KNOWN = [
  ...DISCORD_CONTENT,
  ...['attachments', 'username', 'avatar_url', 'allowed_mentions', 'flags', 'wait', 'thread_name', 'thread_id'],
];

const COMPONENT = { button: '2', textDisplay: '10', separator: '14' };

/** An `attachment://` address names a file of the same request, which is attached anyway. */
function mediaLink(media: Fields, description = ''): Inline {
  const url = media.text('url');
  return linked(url.startsWith('attachment://') ? '' : url, words(description));
}

function embed(one: Fields, dropped: string[]): RootContent[] {
  const line = (from: Fields, key: string) => readInline(from.text(key), DISCORD, dropped);
  const blocksOf = (from: Fields, key: string) => readBlocks(from.text(key), DISCORD, dropped);
  const author = one.object('author');
  const media = ['image', 'thumbnail', 'video'].map((key) => mediaLink(one.object(key)));
  return [
    ...paragraphs(linked(author.text('url'), words(author.text('name')))),
    ...heading(linked(one.text('url'), line(one, 'title'))),
    ...blocksOf(one, 'description'),
    ...one.list('fields').flatMap((field) => labelled(line(field, 'name'), blocksOf(field, 'value'))),
    ...paragraphs(joined('\n', media)),
    ...paragraphs(joined(' · ', [words(one.object('footer').text('text')), words(timeText(one.text('timestamp')))])),
  ];
}

function component(one: Fields, dropped: string[]): RootContent[] {
  const type = one.text('type');
  if (type === COMPONENT.textDisplay) return readBlocks(one.text('content'), DISCORD, dropped);
  if (type === COMPONENT.separator) return [{ type: 'thematicBreak' }];
  if (type === COMPONENT.button) return paragraphs(control('button', one.text('label'), one.text('url'), dropped));
  if (one.has('custom_id')) return paragraphs(control('menu', one.text('placeholder'), '', dropped));
  const inner = [
    ...one.list('components'),
    ...one.list('items'),
    ...(one.has('accessory') ? [one.object('accessory')] : []),
  ];
  return [
    ...paragraphs(mediaLink(one.object('media'), one.text('description'))),
    ...inner.flatMap((child) => component(child, dropped)),
  ];
}

function poll(one: Fields, dropped: string[]): RootContent[] {
  dropped.push('the voting in its poll');
  const answers = one.list('answers').map((answer) => words(`• ${answer.object('poll_media').text('text')}`));
  return [...heading(words(one.object('question').text('text'))), ...paragraphs(joined('\n', answers))];
}

export function fromDiscord(payload: Fields): Converted {
  const dropped = payload.unknown(KNOWN);
  const thread = payload.text('thread_name') || payload.text('thread_id');
  if (thread) dropped.push(`its choice of the thread ${quoted(thread)}`);
  const blocks = [
    ...readBlocks(payload.text('content'), DISCORD, dropped),
    ...payload.list('embeds').flatMap((one) => embed(one, dropped)),
    ...payload.list('components').flatMap((one) => component(one, dropped)),
    ...(payload.has('poll') ? poll(payload.object('poll'), dropped) : []),
  ];
  return { blocks, notes: senderNotes(payload), dropped };
}

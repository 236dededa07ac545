// The payload of a Slack incoming webhook.
import type { RootContent } from 'mdast';
import { readBlocks, readInline } from './chat-markup.ts';
import { control, heading, joined, labelled, linked, paragraphs, timeText, words } from './nodes.ts';
import { type Converted, type Fields, senderNotes } from './payload.ts';
import { slackBlock } from './slack-blocks.ts';
import { MRKDWN, UNFORMATTED } from './slack-markup.ts';
import { quoted } from './submission.ts';
import { plainTextOf } from './write.ts';

const KNOWN = [
  ...['text', 'blocks', 'attachments', 'mrkdwn', 'channel', 'thread_ts', 'username', 'icon_emoji', 'icon_url'],
  ...['link_names', 'parse', 'as_user', 'response_type'],
];

function addsWords(summary: RootContent[], shown: RootContent[]): boolean {
  const wordsOf = (blocks: RootContent[]) =>
    blocks
      .map(plainTextOf)
      .join(' ')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const known = new Set(wordsOf(shown));
  return wordsOf(summary).some((word) => !known.has(word));
}

function attachment(one: Fields, { dropped, notes }: Omit<Converted, 'blocks'>): RootContent[] {
  const formatted = [one.values.mrkdwn_in].flat();
  const blocksOf = (text: string, key: string) =>
    readBlocks(text, formatted.includes(key) ? MRKDWN : UNFORMATTED, dropped);
  const line = (from: Fields, key: string) => readInline(from.text(key), UNFORMATTED, dropped);
  const buttons = one
    .list('actions')
    .map((action) => control(action.text('type'), action.text('text'), action.text('url'), dropped));
  const shown = [
    ...blocksOf(one.text('pretext'), 'pretext'),
    ...paragraphs(linked(one.text('author_link'), line(one, 'author_name'))),
    ...heading(linked(one.text('title_link'), line(one, 'title'))),
    ...blocksOf(one.text('text'), 'text'),
    ...one.list('fields').flatMap((field) => labelled(line(field, 'title'), blocksOf(field.text('value'), 'fields'))),
    ...one.list('blocks').flatMap((block) => slackBlock(block, dropped)),
    ...paragraphs(joined('\n', [linked(one.text('image_url')), linked(one.text('thumb_url')), ...buttons])),
    ...paragraphs(joined(' · ', [line(one, 'footer'), words(timeText(one.text('ts')))])),
  ];
  // Slack shows the fallback only where it cannot show the rest.
  const fallback = blocksOf(one.text('fallback'), 'fallback');
  if (shown.length === 0) return fallback;
  if (addsWords(fallback, shown)) notes.push(`Its notification text was ${quoted(one.text('fallback'))}.`);
  return shown;
}

export function fromSlack(payload: Fields): Converted {
  const [notes, dropped] = [senderNotes(payload), payload.unknown(KNOWN)];
  if (payload.has('channel')) dropped.push(`its choice of the channel ${quoted(payload.text('channel'))}`);
  if (payload.has('thread_ts')) dropped.push(`its choice of the thread ${quoted(payload.text('thread_ts'))}`);
  const text = readBlocks(payload.text('text'), payload.values.mrkdwn === false ? UNFORMATTED : MRKDWN, dropped);
  const blocks = payload.list('blocks').flatMap((block) => slackBlock(block, dropped));
  const attachments = payload.list('attachments').flatMap((one) => attachment(one, { notes, dropped }));
  if (payload.has('link_names') && /(?:^|\s)@\w/.test(payload.text('text')))
    dropped.push('its @names as mentions; they stay as text');
  // Beside blocks, the text is a summary for notifications, which often only repeats them.
  const lead = blocks.length === 0 || addsWords(text, blocks) ? text : [];
  return { blocks: [...lead, ...blocks, ...attachments], notes, dropped };
}

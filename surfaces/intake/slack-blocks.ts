// Block Kit to a Markdown tree.
import type { RootContent, TableRow } from 'mdast';
import { OutboxError } from '../../shared/errors.ts';
import { parseMarkdown } from '../../shared/markdown/parse.ts';
import { emojiOf, readBlocks, readInline } from './chat-markup.ts';
import {
  codeBlock,
  control,
  heading,
  type Inline,
  joined,
  linked,
  mention,
  paragraphs,
  quote,
  styled,
  timeText,
  words,
} from './nodes.ts';
import type { Fields } from './payload.ts';
import { MRKDWN, PLAIN_TEXT } from './slack-markup.ts';
import { quoted } from './submission.ts';
import { plainTextOf } from './write.ts';

const STYLES = { bold: 'strong', italic: 'emphasis', strike: 'delete' } as const;

/** Every row is padded to the longest, so a small payload could otherwise make a huge table. */
const TABLE = { rows: 200, columns: 20 };

const syntaxOf = (text: Fields) => (text.text('type') === 'mrkdwn' ? MRKDWN : PLAIN_TEXT);
const textBlocks = (text: Fields, dropped: string[]) => readBlocks(text.text('text'), syntaxOf(text), dropped);
const textLine = (text: Fields, dropped: string[]) => readInline(text.text('text'), syntaxOf(text), dropped);

function element(one: Fields, dropped: string[]): Inline {
  const type = one.text('type');
  if (type === 'mrkdwn' || type === 'plain_text') return textLine(one, dropped);
  if (type === 'image') {
    if (one.has('slack_file') && !one.object('slack_file').has('url')) dropped.push('an image that Slack holds');
    return linked(one.text('image_url') || one.object('slack_file').text('url'), words(one.text('alt_text')));
  }
  const label = one.object('text').text('text') || one.object('placeholder').text('text');
  const options = one.list('options').map((option) => {
    return control('option', option.object('text').text('text'), option.text('url'), dropped);
  });
  return joined(' · ', [control(type, label, one.text('url'), dropped), ...options]);
}

function richContent(one: Fields, dropped: string[]): Inline {
  const type = one.text('type');
  if (type === 'link') return linked(one.text('url'), words(one.text('text')));
  if (type === 'emoji') return words(emojiOf(one.text('name')));
  if (type === 'date') return linked(one.text('url'), words(one.text('fallback') || timeText(one.text('timestamp'))));
  if (type === 'channel') return mention('#', one.text('channel_id'), dropped);
  if (type === 'broadcast') return mention('@', one.text('range'), dropped);
  if (type === 'user' || type === 'usergroup') return mention('@', one.text(`${type}_id`), dropped);
  const text = one.text('text') || one.text('value');
  if (!text && type !== 'text') dropped.push(`the element ${quoted(type)}`);
  return text && one.object('style').has('code') ? [{ type: 'inlineCode', value: text }] : words(text);
}

function richLine(parent: Fields, dropped: string[]): Inline {
  return parent.list('elements').flatMap((one) => {
    const styles = Object.entries(STYLES).filter(([name]) => one.object('style').has(name));
    return styles.reduce((content, [, style]) => styled(style, content), richContent(one, dropped));
  });
}

function richBlocks(part: Fields, dropped: string[]): RootContent[] {
  switch (part.text('type')) {
    case 'rich_text_list': {
      const indent = '  '.repeat(Math.min(Math.max(Number(part.text('indent')) || 0, 0), 8));
      const first = (Number(part.text('offset')) || 0) + 1;
      const marker = (nth: number) => (part.text('style') === 'ordered' ? `${first + nth}. ` : '• ');
      const items = part
        .list('elements')
        .map((item, nth) => [...words(indent + marker(nth)), ...richLine(item, dropped)]);
      return paragraphs(joined('\n', items));
    }
    case 'rich_text_preformatted':
      return codeBlock(richLine(part, dropped).map(plainTextOf).join(''));
    case 'rich_text_quote':
      return quote(paragraphs(richLine(part, dropped)));
    default:
      return paragraphs(richLine(part, dropped));
  }
}

function tableRow(row: Fields, dropped: string[]): TableRow {
  const contentOf = (cell: Fields) =>
    joined(' ', [words(cell.text('text')), ...cell.list('elements').map((part) => richLine(part, dropped))]);
  return {
    type: 'tableRow',
    children: row.list('cells').map((cell) => ({ type: 'tableCell', children: contentOf(cell) })),
  };
}

function table(given: Fields[], dropped: string[]): RootContent[] {
  const rows = given.map((row) => tableRow(row, dropped));
  if (rows.length > TABLE.rows || rows.some(({ children }) => children.length > TABLE.columns))
    throw new OutboxError('TOO_LARGE', `A table may have ${TABLE.rows} rows of ${TABLE.columns} cells.`);
  return rows.length > 0 ? [{ type: 'table', children: rows }] : [];
}

/** The words and addresses of a block whose layout is not known. */
function textsWithin(one: Fields, dropped: string[]): RootContent[] {
  return Object.entries(one.values).flatMap(([key, value]) => {
    if (typeof value === 'string' && /url$/.test(key)) return paragraphs(linked(one.text(key)));
    if (typeof value === 'string' && key === 'text') return textBlocks(one, dropped);
    if (typeof value === 'string') return /title|_text|_name/.test(key) ? paragraphs(words(one.text(key))) : [];
    if (Array.isArray(value) && value.every((entry) => entry instanceof Object))
      return one.list(key).flatMap((inner) => textsWithin(inner, dropped));
    return value instanceof Object && !Array.isArray(value) ? textsWithin(one.object(key), dropped) : [];
  });
}

export function slackBlock(block: Fields, dropped: string[]): RootContent[] {
  const type = block.text('type');
  switch (type) {
    case 'header':
      return heading(textLine(block.object('text'), dropped));
    case 'section':
      return [
        ...[block.object('text'), ...block.list('fields')].flatMap((text) => textBlocks(text, dropped)),
        ...(block.has('accessory') ? paragraphs(element(block.object('accessory'), dropped)) : []),
      ];
    case 'context':
    case 'actions': {
      const elements = block.list('elements').map((one) => element(one, dropped));
      return paragraphs(joined(' · ', elements));
    }
    case 'image':
      return paragraphs(joined(': ', [textLine(block.object('title'), dropped), element(block, dropped)]));
    case 'divider':
      return [{ type: 'thematicBreak' }];
    case 'markdown':
      return parseMarkdown(block.text('text')).children;
    case 'rich_text':
      return block.list('elements').flatMap((part) => richBlocks(part, dropped));
    case 'table':
      return table(block.list('rows'), dropped);
    default:
      dropped.push(`the ${quoted(type)} block, but for its words and addresses`);
      return textsWithin(block, dropped);
  }
}

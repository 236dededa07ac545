// WhatsApp has a few marks and no escape. A style is left out where its marks could be misread, and the approver is
// warned where the text's own characters will be read as marks.
import { type Block, type Dialect, joinBlocks, prefixOf, textOf } from '../markdown/block.ts';
import { headingAsBold, styledRuns, withoutSpans, writeMarks } from '../markdown/styled.ts';
import type { Span } from '../model/part.ts';
import { whatsapp } from './whatsapp.ts';

const MARKS: Partial<Record<Span['style'], string>> = { bold: '*', italic: '_', strike: '~', code: '`' };

const OWN_MARKS = {
  code: 'whatsapp-markup',
  message: 'WhatsApp has no escape, so it will show as formatting some *, _, ~, ` or > that the preview shows as text.',
};

const LETTER = /[\p{L}\p{N}]/u;

function openingIn(line: string, mark: string): number {
  return line.includes(mark) ? line.search(new RegExp(`(?<![\\p{L}\\p{N}])[${mark}]\\S`, 'u')) : -1;
}

function hasOwnMarks(line: string): boolean {
  const pairs = (mark: string) => {
    const opening = openingIn(line, mark);
    const rest = opening < 0 ? '' : line.slice(opening).replace(new RegExp(`^[${mark}]+`), '');
    return rest !== '' && new RegExp(`\\S[${mark}](?![\\p{L}\\p{N}])`, 'u').test(rest);
  };
  return line.startsWith('> ') || line.includes('```') || Object.values(MARKS).some(pairs);
}

/** Marks count only at the edges of words, and pair up with any like character on their line that could be one. */
function cannotMark({ style, start, end }: Span, text: string): boolean {
  const mark = MARKS[style];
  if (!mark) return false;
  const content = text.slice(start, end);
  if (content.includes(mark) || content.trim() !== content || content.startsWith('>')) return true;
  if (LETTER.test(text.charAt(start - 1) + text.charAt(end)) || text[end] === mark) return true;
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start + 1);
  // A mark that touches an address would become part of it.
  const touchesAddress = (words: string) => words.slice(words.lastIndexOf(' ') + 1).includes('://');
  if (touchesAddress(before) || (style !== 'code' && touchesAddress(content))) return true;
  return Object.values(MARKS).some((one) => (one === mark || content.includes(one)) && openingIn(before, one) >= 0);
}

function write(block: Block): string {
  if (block.kind === 'pre') return `\`\`\`${textOf(block.runs)}\`\`\``;
  const marked = writeMarks(styledRuns(block.runs), {
    text: (text) => text,
    span: ({ style }, inner) => (MARKS[style] ?? '') + inner + (MARKS[style] ?? ''),
  });
  return prefixOf(block, block.depth > 1 || block.quote ? '•' : '-') + marked;
}

export const dialect: Dialect = {
  links: (url, label) => url === label && url.length <= whatsapp.maxLength,
  adapt(original) {
    const block = headingAsBold({ ...original, language: undefined });
    if (block.kind !== 'pre') return { ...block, runs: withoutSpans(block.runs, cannotMark) };
    // The marks of a quote would show inside code.
    return /```|^`|`$/.test(textOf(block.runs)) ? { ...block, kind: 'paragraph' } : { ...block, quote: undefined };
  },
  write: (blocks) => ({ text: joinBlocks(blocks, write, (quote) => quote.replace(/^(?=.)/gm, '> ')) }),
  warnings(shown) {
    // A dot stands for each of our own marks, which make word edges too.
    const own = writeMarks(shown, {
      text: (text) => text,
      span: ({ style }, inner) => (/code|pre|link/.test(style) ? '.' : style === 'quote' ? inner : `.${inner}.`),
    });
    return [...whatsapp.warnings(''), ...(own.split('\n').some(hasOwnMarks) ? [OWN_MARKS] : [])];
  },
};

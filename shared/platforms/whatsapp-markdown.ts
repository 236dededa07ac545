// WhatsApp has a few marks and no escape. A style is left out where its marks could be misread, and the approver is
// warned where the text's own characters will be read as marks.
import { type Block, type Dialect, joinBlocks, prefixOf, textOf } from '../markdown/block.ts';
import { headingAsBold, styledRuns, withoutSpans, writeMarks } from '../markdown/styled.ts';
import type { Span } from '../model/part.ts';
import { whatsapp } from './whatsapp.ts';

const MARKS: Partial<Record<Span['style'], string>> = { bold: '*', italic: '_', strike: '~', code: '`' };

const LETTER = /[\p{L}\p{N}]/u;

/** Marks count only at the edges of words, and pair up with any like character on their line that could be one. */
function cannotMark({ style, start, end }: Span, text: string): boolean {
  const mark = MARKS[style];
  if (!mark) return false;
  const content = text.slice(start, end);
  if (content.includes(mark) || content.trim() !== content) return true;
  if (LETTER.test(text.charAt(start - 1) + text.charAt(end)) || text[end] === mark) return true;
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start + 1);
  return before.includes(mark) && new RegExp(`(?<![\\p{L}\\p{N}])[${mark}]\\S`, 'u').test(before);
}

function write(block: Block): string {
  if (block.kind === 'pre') return `\`\`\`${textOf(block.runs)}\`\`\``;
  const marked = writeMarks(styledRuns(block.runs), {
    text: (text) => text,
    span: ({ style }, inner) => (MARKS[style] ?? '') + inner + (MARKS[style] ?? ''),
  });
  return prefixOf(block, block.depth > 1 || block.quote ? '•' : '-') + marked;
}

export const whatsappDialect: Dialect = {
  links: (url, label) => url === label,
  adapt(original) {
    const block = headingAsBold({ ...original, language: undefined });
    if (block.kind !== 'pre') return { ...block, runs: withoutSpans(block.runs, cannotMark) };
    // The marks of a quote would show inside code.
    return /```|^`|`$/.test(textOf(block.runs)) ? { ...block, kind: 'paragraph' } : { ...block, quote: undefined };
  },
  write: (blocks) => ({ text: joinBlocks(blocks, write, (quote) => quote.replace(/^(?=.)/gm, '> ')) }),
  warnings(shown) {
    const outsideCode = writeMarks(shown, {
      text: (text) => text,
      span: ({ style }, inner) => (style === 'code' || style === 'pre' ? '…' : inner),
    });
    return whatsapp.warnings(outsideCode);
  },
};

// Discord reads every message as its own Markdown, so all that is not meant as a mark is escaped.
import { type Block, type Dialect, joinBlocks, prefixOf, quoteLines, textOf, WEB } from '../markdown/block.ts';
import { headingAsBold, styledRuns, withoutSpans, writeMarks } from '../markdown/styled.ts';
import type { Span } from '../model/part.ts';
import { DISCORD_TAG } from './discord.ts';

/** A link cannot be cut, so a longer address is text, which can. */
const MAX_URL = 1800;

const MARKS: Partial<Record<Span['style'], string>> = { bold: '**', italic: '_', strike: '~~', code: '`' };

/** Marks anywhere; what makes a tag, a ping, an emoji or a link; and marks that count at the start of a line. */
const SPECIAL = /[\\*_~`|[\]<]|(?<=<)[@#]|@(?=everyone|here)|:(?=[\w+-]+:|\/\/)|[>#-](?<=^ *.)|\.(?= |$)(?<=^ *\d+.)/gm;

function inline({ runs }: Block): string {
  const styled = styledRuns(runs);
  const { text } = styled;
  return writeMarks(styled, {
    text: (words) => words.replace(SPECIAL, '\\$&'),
    span({ style, start, end, url }, inner) {
      const raw = text.slice(start, end);
      const mark = MARKS[style] ?? '';
      if (!url) return mark + (style === 'code' || style === 'mention' ? raw : inner) + mark;
      if (raw !== url) return `[${inner}](${url.replaceAll('(', '%28').replaceAll(')', '%29')})`;
      // A bare address runs on to the next space, less any punctuation there. Brackets end it, and hide its preview.
      const endsItself = /[\w/]$/.test(url) && /^[.,:;)]{0,3}(?:\s|$)/.test(text.slice(end, end + 4));
      const touches = (other: Span) => other.start >= end && !/\s/.test(text.slice(end, other.start));
      return endsItself && !styled.spans.some(touches) ? url : `<${url}>`;
    },
  });
}

function write(block: Block): string {
  if (block.kind === 'pre') return `\`\`\`${block.language ?? ''}\n${textOf(block.runs)}\n\`\`\``;
  return (block.kind === 'heading' ? `${'#'.repeat(block.level ?? 1)} ` : prefixOf(block, '-')) + inline(block);
}

/** Code has no escapes, and _ makes italics only at the edges of words. */
function cannotMark({ style, start, end }: Span, text: string): boolean {
  if (style === 'code') return text.slice(start, end).includes('`');
  return style === 'italic' && /\w/.test(text.charAt(start - 1) + text.charAt(end));
}

/** Only what the preview marks may ping, whatever Discord makes of an escaped tag or one in code. */
function allowedMentions(blocks: Block[]) {
  const tags = [...new Set(blocks.flatMap(({ runs }) => runs.flatMap(({ mention }) => mention ?? [])))];
  const ids = (pattern: RegExp) => tags.flatMap((tag) => pattern.exec(tag)?.[1] ?? []);
  const parse = tags.some((tag) => tag.startsWith('@')) ? ['everyone'] : [];
  return { parse, users: ids(/^<@!?(\d+)/), roles: ids(/^<@&(\d+)/) };
}

export const dialect: Dialect = {
  // Discord shows the marks of a link whose label holds an address.
  links: (url, label) => WEB.test(url) && url.length <= MAX_URL && (label === url || !/:\/\/|^www\.|[[\]]/.test(label)),
  mentions: {
    pattern: new RegExp(String.raw`${DISCORD_TAG.source}|(?<!\w)@(?:everyone|here)\b`),
    label: (tag) => tag,
  },
  adapt(block) {
    const text = textOf(block.runs);
    if (block.kind === 'pre')
      return text.includes('```') ? { ...block, kind: 'paragraph', language: undefined } : block;
    const fitsHeading = (block.level ?? 1) <= 3 && !text.includes('\n');
    const adapted = fitsHeading ? block : headingAsBold(block);
    return { ...adapted, runs: withoutSpans(adapted.runs, cannotMark) };
  },
  write: (blocks) => ({ text: joinBlocks(blocks, write, quoteLines), markup: allowedMentions(blocks) }),
  warnings: () => [],
};

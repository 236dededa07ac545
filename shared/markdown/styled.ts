// From runs to spans, and from spans to a platform's marks.
import type { Span, StyledText } from '../model/part.ts';
import { type Block, gapBefore, groupBy, prefixOf, type Run, textOf } from './block.ts';

/** Outermost first. One fixed order means that spans never partly overlap. */
const NESTING = ['url', 'strike', 'bold', 'italic', 'code', 'mention'] as const;

/** Outer spans come before those inside them. None holds a line break, and only code has space at an edge. */
function inlineSpans(runs: Run[], offset: number, spans: Span[], keys = stylesIn(runs)): Span[] {
  const key = keys[0];
  if (!key) return spans;
  const innerKeys = keys.slice(1);
  let start = offset;
  for (const [value, group] of groupBy(runs, (run) => run[key])) {
    const text = textOf(group);
    for (const { index, 0: line } of value ? text.matchAll(key === 'code' ? /[^\n]+/g : /\S(?:[^\n]*\S)?/g) : []) {
      const range = { start: start + index, end: start + index + line.length };
      spans.push(key === 'url' ? { style: 'link', url: String(value), ...range } : { style: key, ...range });
    }
    inlineSpans(group, start, spans, innerKeys);
    start += text.length;
  }
  return spans;
}

const stylesIn = (runs: Run[]) => NESTING.filter((key) => runs.some((run) => run[key]));

const inOrder = (spans: Span[]) => spans.sort((a, b) => a.start - b.start || b.end - a.end);

export function styledRuns(runs: Run[]): StyledText {
  return { text: textOf(runs), spans: inOrder(inlineSpans(runs, 0, [])) };
}

/** One message as its readers will see it. */
export function shownOf(blocks: Block[]): StyledText {
  let text = '';
  const spans: Span[] = [];
  let quote: Span | undefined;
  for (const [index, block] of blocks.entries()) {
    if (index > 0) text += gapBefore(block);
    if (block.quote !== blocks[index - 1]?.quote) {
      quote = block.quote ? { style: 'quote', start: text.length, end: text.length } : undefined;
      if (quote) spans.push(quote);
    }
    text += prefixOf(block);
    const start = text.length;
    text += textOf(block.runs);
    const { kind, language } = block;
    const table = block.table && { ...block.table, rows: block.table.rows.map((row) => row.map(styledRuns)) };
    if (kind !== 'paragraph')
      spans.push({ style: kind, start, end: text.length, ...(language && { language }), ...(table && { table }) });
    inlineSpans(block.runs, start, spans);
    if (quote) quote.end = text.length;
  }
  return { text, spans: inOrder(spans) };
}

export interface Marks {
  text(text: string, start: number): string;
  /** `inner` is the span's content, already written. */
  span(span: Span, inner: string): string;
}

export function writeMarks({ text, spans }: StyledText, marks: Marks): string {
  let next = 0;
  const write = (start: number, end: number): string => {
    let written = '';
    let at = start;
    for (let span = spans[next]; span && span.start < end; span = spans[next]) {
      next++;
      written += marks.text(text.slice(at, span.start), at) + marks.span(span, write(span.start, span.end));
      at = span.end;
    }
    return written + marks.text(text.slice(at, end), at);
  };
  return write(0, text.length);
}

/** The runs without the styles whose spans a platform could not mark. */
export function withoutSpans(runs: Run[], unwanted: (span: Span, text: string) => boolean): Run[] {
  const { text, spans } = styledRuns(runs);
  const dropped = spans.filter((span) => unwanted(span, text));
  if (dropped.length === 0) return runs;
  let end = 0;
  return runs.map((run) => {
    const start = end;
    end += run.text.length;
    const styles = dropped.filter((span) => span.start < end && span.end > start).map(({ style }) => style);
    return Object.fromEntries(Object.entries(run).filter(([key]) => !styles.some((style) => style === key))) as Run;
  });
}

/** For a platform that has no headings. Code and addresses take no other style. */
export function headingAsBold(block: Block): Block {
  if (block.kind !== 'heading') return block;
  const runs = block.runs.map((run) => (run.code || run.url === run.text ? run : { ...run, bold: true }));
  return { ...block, kind: 'paragraph', runs };
}

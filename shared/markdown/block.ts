// The form between the Markdown tree and a platform's message: a flat list of blocks, each a list of styled runs.
// It can be cut anywhere, since every run and block carries its whole formatting.
import type { Part, StyledText } from '../model/part.ts';
import type { Warning } from '../model/warning.ts';

export const WEB = /^https?:\/\//i;

export interface Style {
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  url?: string;
  /** The platform's tag, such as `<@U123>`. */
  mention?: string;
}

export interface Run extends Style {
  text: string;
}

export interface ListItem {
  /** Absent for a bullet. */
  number?: number | undefined;
}

export interface Block {
  kind: 'paragraph' | 'heading' | 'pre';
  runs: Run[];
  /** No blank line comes before it. */
  tight: boolean;
  /** Blocks of one quote share a number. A quote inside a quote is part of the outer one. */
  quote?: number | undefined;
  /** How many lists it is in. */
  depth: number;
  /** Set where it begins a list item. */
  item?: ListItem | undefined;
  level?: number;
  language?: string | undefined;
  /** The cells of a table, where the platform has tables. Its aligned text is in `runs`. */
  table?: { rows: Run[][][]; align: (string | null)[] };
}

/** What a platform can show, and how it is told to. */
export interface Dialect {
  /** Whether this label can stand for this address. If not, the address is written out after it. */
  links(url: string, label: string): boolean;
  /** Finds the tags that become mentions when a draft asks for that, and says how each is shown. */
  mentions?: { pattern: RegExp; label(tag: string): string };
  /** Table cells keep their formatting. */
  tables?: boolean;
  /** Takes away what the platform cannot show, so that the preview does not show it either. */
  adapt?(block: Block): Block;
  write(blocks: Block[], shown: StyledText): Pick<Part, 'text' | 'markup'>;
  /** A post is one message, however long. */
  unsplit?: boolean;
  /** Limits other than the length of the text. */
  fits?(part: Part): boolean;
  /** In place of the platform's warnings about plain text. */
  warnings?(shown: StyledText): Warning[];
}

export function textOf(runs: Run[]): string {
  return runs.reduce((all, { text }) => all + text, '');
}

/** Of the styles, only striking out changes what the words say, so it keeps its marks. */
function withStrikeMarks(runs: Run[]): string {
  return groupBy(runs, ({ strike }) => strike)
    .map(([strike, group]) => (strike ? `~~${textOf(group)}~~` : textOf(group)))
    .join('');
}

/** The runs as text with no formatting, where a link is `label (url)`. */
export function plainTextOf(runs: Run[]): string {
  return groupBy(runs, ({ url }) => url)
    .map(([url, group]) => withStrikeMarks(group) + (url && !isAddressOf(textOf(group), url) ? ` (${url})` : ''))
    .join('');
}

/** The label is the address itself, give or take the scheme. */
export function isAddressOf(label: string, url: string): boolean {
  return ['', 'http://', 'mailto:', 'tel:'].some((scheme) => url === scheme + label);
}

/** Neighbours that have the same key. */
export function groupBy<T, K>(list: T[], keyOf: (one: T) => K): [K, T[]][] {
  const groups: [K, T[]][] = [];
  for (const one of list) {
    const key = keyOf(one);
    const last = groups.at(-1);
    if (last && last[0] === key) last[1].push(one);
    else groups.push([key, [one]]);
  }
  return groups;
}

function sameStyle(a: Run, b: Run): boolean {
  if (a.mention || b.mention) return false;
  return a.bold === b.bold && a.italic === b.italic && a.strike === b.strike && a.code === b.code && a.url === b.url;
}

/** Without empty runs, and with neighbours of one style joined. */
export function mergeRuns(runs: Run[]): Run[] {
  const merged: Run[] = [];
  for (const run of runs) {
    const last = merged.at(-1);
    if (last && sameStyle(last, run)) merged[merged.length - 1] = { ...last, text: last.text + run.text };
    else if (run.text) merged.push(run);
  }
  return merged;
}

/** Without white space at either end. Code keeps the indent of its first line. */
export function trimRuns(runs: Run[], kind: Block['kind']): Run[] {
  const text = textOf(runs);
  const first = text.search(/\S/);
  if (first < 0) return [];
  if (text.trim() === text) return runs;
  return sliceRuns(runs, kind === 'pre' ? text.lastIndexOf('\n', first) + 1 : first, text.trimEnd().length);
}

export function sliceRuns(runs: Run[], start: number, end = Number.POSITIVE_INFINITY): Run[] {
  const slice: Run[] = [];
  let offset = 0;
  for (const run of runs) {
    if (offset >= end) break;
    const text = run.text.slice(Math.max(0, start - offset), end - offset);
    if (text) slice.push(text === run.text ? run : { ...run, text });
    offset += run.text.length;
  }
  return slice;
}

/** The indent and the list marker. Code is never indented. */
export function prefixOf({ kind, depth, item }: Block, bullet = '•'): string {
  if (kind === 'pre') return '';
  if (!item) return '   '.repeat(depth);
  return `${'   '.repeat(depth - 1)}${item.number === undefined ? bullet : `${item.number}.`} `;
}

export function gapBefore({ tight }: Block): string {
  return tight ? '\n' : '\n\n';
}

/** Joins the blocks as text. `quoted` is applied to each whole quote. */
export function joinBlocks(blocks: Block[], write: (block: Block) => string, quoted = (text: string) => text): string {
  return groupBy(blocks, ({ quote }) => quote)
    .map(([quote, group], index) => {
      const text = group.map((block, at) => (at > 0 ? gapBefore(block) : '') + write(block)).join('');
      return (index > 0 && group[0] ? gapBefore(group[0]) : '') + (quote ? quoted(text) : text);
    })
    .join('');
}

export function quoteLines(text: string): string {
  return `> ${text.replaceAll('\n', '\n> ')}`;
}

/** For a notification, or an email's plain alternative. */
export function plainText(blocks: Block[]): string {
  return joinBlocks(blocks, (block) => prefixOf(block) + plainTextOf(block.runs), quoteLines);
}

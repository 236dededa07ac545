// Takes the quotes and comments off a setting's value.
import { type KeyLine, rowsOf } from './key-lines.ts';

const IN_QUOTES = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|[“”„‘’]([^“”‘’]*)[“”‘’])(?:\s+#.*)?$/;

export const ID_RULE = 'letters, digits, "_" and "-"';

export function isId(text: string): boolean {
  return /^[\w-]{1,128}$/.test(text);
}

/** A YAML or JSON file without what pasting leaves behind: a Markdown fence and no-break spaces. Lines keep their numbers. */
export function withoutPasteMarks(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w*$/gm, '')
    .replaceAll('\u00a0', ' ');
}

function inQuotes(text: string): string | undefined {
  const match = IN_QUOTES.exec(text);
  return match?.[1]?.replace(/\\(["\\])/g, '$1') ?? match?.[2] ?? match?.[3];
}

function withoutComment(text: string): string {
  return text.replace(/(^|\s)#.*/, '').trim();
}

/** A quote that was never closed, or never opened. `"News" <news@example.com>` keeps both of its own. */
function withoutLoneQuote(text: string): string {
  return text.match(/["']/g)?.length === 1 ? text.replace(/^["']|["']$/, '') : text;
}

/** Prose, in which `room #42` and `#general` are text. Only a `#` that stands alone starts a comment. */
export function textOf(entry: KeyLine | undefined): string | undefined {
  const prose = entry ? rowsOf(entry).join(' ').trim() : '';
  return (inQuotes(prose) ?? prose.replace(/(^|\s)#\s.*/, '').trim()) || undefined;
}

/** A single value, without its quotes or its trailing comment. Undefined when it is empty. */
export function wordOf(entry: KeyLine | undefined): string | undefined {
  const rows = entry ? rowsOf(entry) : [];
  const words = rows.map((row) => inQuotes(row) ?? withoutLoneQuote(withoutComment(row)));
  return words.join(' ').trim() || undefined;
}

/** Items apart by spaces, commas or semicolons, in brackets or not, or one to a line. */
export function listOf(text = ''): string[] {
  const items = text.split(/[\s,;[\]"“”„]+/).map((item) => item.replace(/^['‘’]|['‘’]$/g, ''));
  return [...new Set(items.filter(Boolean))];
}

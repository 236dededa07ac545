// How the value of a setting is read. No message here repeats a value: a token may have been pasted on the wrong line.
import { fail } from './findings.ts';
import { type KeyLine, rowsOf } from './key-lines.ts';

const ON = ['true', 'yes', 'on', '1'];
const OFF = ['false', 'no', 'off', '0'];
const IN_QUOTES = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|[“”„‘’]([^“”‘’]*)[“”‘’])(?:\s+#.*)?$/;

export const ID_RULE = 'letters, digits, "_" and "-"';

export function isId(text: string): boolean {
  return /^[\w-]{1,128}$/.test(text);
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
export function listOf(entry: KeyLine | undefined): string[] {
  const text = entry ? rowsOf(entry).map(withoutComment).join(' ') : '';
  const items = text.split(/[\s,;[\]"“”„]+/).map((item) => item.replace(/^['‘’]|['‘’]$/g, ''));
  return [...new Set(items.filter(Boolean))];
}

export function switchOf(entry: KeyLine): boolean {
  const word = wordOf(entry)?.toLowerCase() ?? '';
  if (ON.includes(word) || OFF.includes(word)) return ON.includes(word);
  return fail(entry, `${entry.key} is neither on nor off. Did you mean "true" or "false"?`);
}

export function countOf(entry: KeyLine): number {
  const word = wordOf(entry) ?? '';
  if (/^[1-9]\d{0,8}$/.test(word)) return Number(word);
  return fail(entry, `${entry.key} must be a whole number from 1 up, in digits only.`);
}

export function idOf(entry: KeyLine): string {
  const word = wordOf(entry) ?? '';
  return isId(word) ? word : fail(entry, `${entry.key} must be one id, made of ${ID_RULE}.`);
}

export function choiceOf<Choice extends string>(entry: KeyLine, choices: readonly Choice[]): Choice {
  const word = wordOf(entry)?.toLowerCase();
  const choice = choices.find((known) => known === word);
  return choice ?? fail(entry, `${entry.key} has an unknown value. Did you mean "${choices.join('" or "')}"?`);
}

export function checkedUrl(entry: KeyLine, url: string, scheme: 'http' | 'smtp' = 'http'): string {
  if (new RegExp(`^${scheme}s?://[^\\s/]\\S*$`, 'i').test(url) && URL.canParse(url)) return url;
  return fail(entry, `${entry.key} must be a URL that starts with ${scheme}:// or ${scheme}s://.`);
}

/** Leaves out the fields that have no value, so that an absent setting is an absent field. */
export function present<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

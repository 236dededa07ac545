// The parser takes quadratic time on some shapes of text, and blocks the event loop meanwhile. A look at the lines
// refuses those first. It may overestimate, since it does not parse.
import { OutboxError } from '../errors.ts';

export const MAX_DEPTH = 20;
/** Each block that closes a list or a quote, and each lazy line, makes the parser go over what came before. */
const MAX_LINES = 2000;
const MAX_CELLS = 4000;
/** Each mark may be tried against every other in its paragraph, and may have the paragraph's text read again. */
const workOf = (marks: number, length: number) => marks * (marks + length / 4);
const MAX_WORK = 1_000_000;

const CONTAINER = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])[ \t])/gy;
const TOO_INDENTED = new RegExp(`^[ \\t>]{${4 * MAX_DEPTH},}(?:[-+*]|\\d{1,9}[.)])[ \\t]`);
/** Inline marks, the starts of addresses, and a long run of what may or may not end an address. */
const MARK = /[*~`[\]]|(?<![a-z\d])_|_(?![a-z\d])|www\.|:\/\/|[!"&'(),.:;?](?=[!"&'(),.:;?*_~\]]{4})|&\w{1,32};(?=&)/gi;
const BLANK = /^[ \t]*$/;
const ENDS_PARAGRAPH = /^(?:[ \t]*$|#{1,6} )/;
const BULLET = /^ {0,3}[-+*] +\S/;
const NUMBERED = /^\d{1,9}\. +\S/;
const TABLE_RULE = /^\|(?: *:?-+:? *\|)+$/;
const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})/;

export function tooComplex(cause: string): OutboxError {
  return new OutboxError('INVALID_INPUT', `The Markdown ${cause}. Simplify it, or send it with format "text".`);
}

export const tooDeep = () => tooComplex(`is nested more than ${MAX_DEPTH} deep`);

/** An indented fence may belong to a list, and end with it. After one, nothing is taken for code. */
function* linesOutsideCode(text: string): Generator<string> {
  let open: string | undefined;
  let certain = true;
  for (const line of text.split('\n')) {
    const [whole = '', indent, fence] = FENCE.exec(line) ?? [];
    if (open) {
      if (fence?.startsWith(open) && BLANK.test(line.slice(whole.length))) open = undefined;
      continue;
    }
    if (indent) certain = false;
    if (certain) open = fence;
    yield line;
  }
}

const pipesIn = (line: string) => line.split('|').length - 1;

/** A numbered item or a row stands alone only in a list or a table, which the first two lines of a block show. */
function entryPattern(first: string, second = ''): RegExp | undefined {
  if (NUMBERED.test(first)) return NUMBERED;
  const isTable = /^\|[^\\]*\|$/.test(first) && TABLE_RULE.test(second) && pipesIn(first) === pipesIn(second);
  return isTable ? /^\|/ : undefined;
}

/** The stretches of text within which marks can pair up. Where that is in doubt, lines are kept together. */
function paragraphsOf(lines: string[]): string[] {
  const paragraphs: string[] = [];
  let entry: RegExp | undefined;
  for (const [index, line] of lines.entries()) {
    const isFirst = ENDS_PARAGRAPH.test(lines[index - 1] ?? '');
    if (isFirst) entry = entryPattern(line, lines[index + 1]);
    else if (entry !== NUMBERED && !entry?.test(line)) entry = undefined;
    paragraphs.push(isFirst || BULLET.test(line) || entry?.test(line) ? line : `${paragraphs.pop()}\n${line}`);
  }
  return paragraphs;
}

export function checkComplexity(text: string): void {
  const lines = [...linesOutsideCode(text)];
  const sum = (pieces: string[], count: (piece: string) => number) => pieces.reduce((all, one) => all + count(one), 0);
  const depthOf = (line: string) => line.match(CONTAINER)?.length ?? 0;
  if (lines.some((line) => depthOf(line) > MAX_DEPTH || TOO_INDENTED.test(line))) throw tooDeep();
  if (sum(lines, (line) => Math.max(1, depthOf(line))) > MAX_LINES)
    throw tooComplex(`has more than ${MAX_LINES} lines outside code fences`);
  if (sum(lines, pipesIn) > MAX_CELLS) throw tooComplex(`has more than ${MAX_CELLS} table cells`);
  if (sum(paragraphsOf(lines), (one) => workOf(one.match(MARK)?.length ?? 0, one.length)) > MAX_WORK)
    throw tooComplex('has too many marks such as * and [ between blank lines');
}

// The parser takes quadratic time on some shapes of text, and blocks the event loop meanwhile. One pass over the lines
// refuses those first. It may overestimate, since it does not parse.
import { OutboxError } from '../errors.ts';

export const MAX_DEPTH = 20;
/** Each block that closes a list or a quote, and each lazy line, makes the parser go over what came before. */
const MAX_LINES = 2000;
const MAX_CELLS = 4000;
/** Each mark may be tried against every other in its paragraph, so the work is the sum of their squares. */
const MAX_MARKS = 1000;

const CONTAINER = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])[ \t])/gy;
/** Inline marks, the starts of addresses, and a long run of what may or may not end an address. */
const MARK = /[*~`[\]]|(?<![a-z\d])_|_(?![a-z\d])|www\.|:\/\/|[!"&'(),.:;?](?=[!"&'(),.:;?*_~\]]{4})|&\w{1,32};(?=&)/gi;
/** These always begin a new paragraph, or end one. */
const NEW_PARAGRAPH = /^(?:[ \t]*$|[-+*] +\S|#{1,6} )/;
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
      if (fence?.startsWith(open) && /^[ \t]*$/.test(line.slice(whole.length))) open = undefined;
      continue;
    }
    if (indent) certain = false;
    if (certain) open = fence;
    yield line;
  }
}

export function checkComplexity(text: string): void {
  let lines = 0;
  let cells = 0;
  let marks = 0;
  let work = 0;
  for (const line of linesOutsideCode(text)) {
    const containers = line.match(CONTAINER)?.length ?? 0;
    if (containers > MAX_DEPTH) throw tooDeep();
    lines += Math.max(1, containers);
    if (lines > MAX_LINES) throw tooComplex(`has more than ${MAX_LINES} lines outside code fences`);
    cells += line.split('|').length - 1;
    if (cells > MAX_CELLS) throw tooComplex(`has more than ${MAX_CELLS} table cells`);
    if (NEW_PARAGRAPH.test(line)) [work, marks] = [work + marks ** 2, 0];
    marks += line.match(MARK)?.length ?? 0;
    if (work + marks ** 2 > MAX_MARKS ** 2) throw tooComplex('has too many marks such as * and [ between blank lines');
  }
}

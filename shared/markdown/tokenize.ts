// markdown-it, set up to keep every address and character as it was written. Raw HTML is not recognised, so it stays text.
import MarkdownIt, { type StateBlock, type StateInline } from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';
import { MAX_CELLS, MAX_DEPTH, MAX_LAZY_LINES, tooComplex } from './complexity.ts';

const ADDRESS_START = String.raw`(?:(?<![a-z])https?://|(?<![^\s(*_[\]~])www\.)[\p{L}\p{N}]`;
const ADDRESS = new RegExp(
  String.raw`${ADDRESS_START}(?:[^\s<\]。、，！？；：（）「」『』【】《》“”„«»…—]|\](?![([]))*`,
  'iuy',
);
const WORDS = new RegExp(String.raw`(?:(?!${ADDRESS_START})[^\n!&*<[\\\]_\x60~])+`, 'iuy');

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/** As in GFM, final punctuation and a bracket that the address did not open belong to the sentence. */
function withoutPunctuation(address: string): string {
  let unopened = address.split(')').length - address.split('(').length;
  let end = address.length;
  while (/[!"'‘’*,.:;?_~\]]/.test(address.charAt(end - 1)) || (address[end - 1] === ')' && unopened-- > 0)) end--;
  return address.slice(0, end);
}

/** Reads up to the next mark. A bare address is one piece, so that its _ and * are never taken for emphasis. */
function wordsOrAddress(state: StateInline, silent: boolean): boolean {
  const words = matchAt(WORDS, state.src, state.pos);
  if (words) {
    if (!silent) state.pending += words;
    state.pos += words.length;
    return true;
  }
  const found = !silent && state.linkLevel === 0 && matchAt(ADDRESS, state.src, state.pos);
  if (!found) return false;
  const address = withoutPunctuation(found.slice(0, state.posMax - state.pos));
  state.push('link_open', 'a', 1).attrSet('href', /^www/i.test(address) ? `http://${address}` : address);
  state.push('text', '', 0).content = address;
  state.push('link_close', 'a', -1);
  state.pos += address.length;
  return true;
}

/**
 * CommonMark would take these for emphasis and drop them: `2*3*4`, `a*(b+c)*d`, `2**n`, `src/**`, `__init__.py`. No
 * operand follows the last marks of `10**th**`, so that is not a sum.
 */
const OPERATOR =
  /(?<=[a-z\d)])\*[a-z\d(]|(?<=[a-z\d)])\*\*\d|(?<=\d)\*\*(?![a-z]+\*\*(?![a-z\d(]))[a-z(]|(?<=\/)\*+[/.]|__[a-z]+__(?:\(|\.[a-z])|(?<=[a-z][./])__/iy;
const BETWEEN_DIGITS = /(?<=\d)\*\*?\d/y;

// The parser drops what lies deeper than `maxNesting`, in which a list counts twice. That is past MAX_DEPTH, so it is refused.
// Unjoined, an escaped character is a token of its own, and so cannot be part of a mention.
const parser = new MarkdownIt({ maxNesting: 2 * MAX_DEPTH + 1 }).disable(['strip_references', 'text_join']);
// CommonMark needs a space after `**重要：**`, which these scripts do not write.
parser.use(cjkFriendly);

class OperatorsAsText extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean) {
    const run = super.scanDelims(start, canSplitWord);
    if (matchAt(OPERATOR, this.src, start)) run.can_open = false;
    if (matchAt(BETWEEN_DIGITS, this.src, start)) run.can_close = false;
    return run;
  }
}

/** The parser asks this rule whether a line ends a quote or a table, and it only counts. */
function countLazyLines({ env, parentType }: StateBlock): boolean {
  if (parentType !== 'blockquote') return false;
  env.lazyLines = Number(env.lazyLines ?? 0) + 1;
  if (Number(env.lazyLines) > MAX_LAZY_LINES) throw tooComplex('has too many lines in quotes that do not start with >');
  return false;
}

// The `zero` preset has this rule alone.
const [paragraph] = new MarkdownIt('zero').block.ruler.getRules('');

/** CommonMark would read `[^1]: Source` as a definition, and turn each `[^1]` into a link to "Source". */
function footnoteAsText(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
  return state.src.startsWith('[^', start) && paragraph?.(state, line, endLine, silent) === true;
}

parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.inline.State = OperatorsAsText;
parser.inline.ruler.at('text', wordsOrAddress);
parser.block.ruler.before('reference', 'footnote', footnoteAsText);
parser.block.ruler.push('lazy_lines', countLazyLines, { alt: ['blockquote'] });

export const { unescapeAll } = parser.utils;

export function tokenize(text: string) {
  const env = { tableCellBudget: MAX_CELLS };
  return { tokens: parser.parse(text, env), tokenizeInline: (line: string) => parser.parseInline(line, env) };
}

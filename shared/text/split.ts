// Splits a long text into messages, at the places where a cut does readers the least harm.
import type { PlatformFacts } from '../platforms/platform-facts.ts';
import { offsetsInsideSpans } from './unbreakable.ts';

type Measure = Pick<PlatformFacts, 'maxLength' | 'lengthOf'>;

/** The last place at or before `index` where the part may end. At or before its start when there is none. */
type LastCut = (index: number) => number;

/** A paragraph, a line, a space that is not a no-break space, and the punctuation of scripts that use no spaces. */
const BREAKS = [/\n\r?\n/g, /\n/g, /[^\S\u00a0\u2007\u202f\ufeff]/g, /[。！？；，、។။།\u200b][」』）”]?/g];

/** Intl.Segmenter spends time in proportion to its whole input on each segment, so it gets short slices. */
const SLICE = 256;

/**
 * Parts that each fit one message and concatenate to the text. One is blank only if no split avoids that, since
 * platforms refuse a blank message. Short of that, no cut falls inside code, a link or the like that fits one message.
 */
export function splitText(text: string, facts: Measure): string[] {
  const fits = (part: string) => facts.lengthOf(part) <= facts.maxLength;
  if (fits(text)) return [text];
  const inSpan = offsetsInsideSpans(text, fits);
  const segmenter = new Intl.Segmenter('en', { granularity: 'grapheme' });
  const parts = cutUp(text, facts, inSpan, (start, end) => {
    const segments = segmenter.segment(text.slice(start, end + 2));
    return (index) => start + (segments.containing(index - start)?.index ?? 0);
  });
  if (!parts.some(isBlank)) return parts;

  const pieces = graphemes(text, segmenter).flatMap((piece) => (fits(piece) ? piece : [...piece]));
  const outsideSpans = cutsThatLeaveNoBlank(pieces, text.length, facts, inSpan);
  const safe = outsideSpans[0] ? outsideSpans : cutsThatLeaveNoBlank(pieces, text.length, facts);
  if (!safe[0]) return parts;
  return cutUp(text, facts, inSpan, (start, end) => {
    const firstVisible = start + text.slice(start, end).search(/\S/);
    return (index) => (index > firstVisible ? safe.lastIndexOf(1, index) : start);
  });
}

function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

function cutUp(
  text: string,
  facts: Measure,
  inSpan: Uint8Array,
  cutsWithin: (start: number, end: number) => LastCut,
): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = furthestEnd(text, start, facts);
    const cut = end === text.length ? end : bestCut(text, start, end, inSpan, cutsWithin(start, end));
    parts.push(text.slice(start, cut));
    start = cut;
  }
  return parts;
}

/** Where the longest run of whole code points that fits ends. It holds at least one. */
function furthestEnd(text: string, start: number, { maxLength, lengthOf }: Measure): number {
  let end = start;
  let room = maxLength;
  for (let step = SLICE; step >= 1 && end < text.length; ) {
    const next = codePointEnd(text, Math.min(end + step, text.length));
    const length = lengthOf(text.slice(end, next));
    if (length > room) step /= 2;
    else [end, room] = [next, room - length];
  }
  return Math.max(end, codePointEnd(text, start + 1));
}

function codePointEnd(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index + 1 : index;
}

function bestCut(text: string, start: number, end: number, inSpan: Uint8Array, lastCut: LastCut): number {
  // A break in the first half would make a needlessly short message.
  const half = start + Math.floor((end - start) / 2);
  for (const cuts of breaksBetween(text, half, end)) {
    const cut = cuts.findLast((index) => !inSpan[index] && lastCut(index) === index);
    if (cut !== undefined) return cut;
  }
  const latest = lastCut(end);
  let cut = latest;
  while (cut > start && inSpan[cut]) cut = lastCut(Math.max(start, inSpan.lastIndexOf(0, cut)));
  return [cut, latest].find((index) => index > start) ?? end;
}

/** The offsets after each kind of break, best kind first. The last kind is a word's end, which Thai does not mark. */
function* breaksBetween(text: string, from: number, to: number): Generator<number[]> {
  const range = text.slice(from, to);
  for (const pattern of BREAKS)
    yield Array.from(range.matchAll(pattern), (match) => from + match.index + match[0].length);
  const near = Math.max(from, to - SLICE);
  const words = new Intl.Segmenter('en', { granularity: 'word' }).segment(text.slice(near, to + SLICE));
  const lastWordStart = words.containing(to - near)?.index;
  if (lastWordStart) yield [near + lastWordStart];
}

/** Marks each place from which the rest of the text can be split with something visible in every part. */
function cutsThatLeaveNoBlank(
  pieces: string[],
  textLength: number,
  { maxLength, lengthOf }: Measure,
  forbidden?: Uint8Array,
): Uint8Array {
  const safe = new Uint8Array(textLength + 1);
  let index = textLength;
  safe[index] = 1;
  let toNextSafeCut = 0;
  let shortestPart = Number.POSITIVE_INFINITY;
  for (const piece of pieces.toReversed()) {
    const length = lengthOf(piece);
    index -= piece.length;
    toNextSafeCut += length;
    shortestPart = isBlank(piece) ? shortestPart + length : toNextSafeCut;
    if (shortestPart <= maxLength && !forbidden?.[index]) {
      safe[index] = 1;
      toNextSafeCut = 0;
    }
  }
  return safe;
}

function graphemes(text: string, segmenter: Intl.Segmenter): string[] {
  const found: string[] = [];
  for (let start = 0, size = SLICE; start < text.length; ) {
    const end = codePointEnd(text, start + size);
    const from = start;
    for (const { segment, index } of segmenter.segment(text.slice(start, end))) {
      // The slice's last grapheme may go on past it.
      if (index >= SLICE || (start + segment.length === end && end < text.length)) break;
      found.push(segment);
      start += segment.length;
    }
    size = start === from ? size * 2 : SLICE;
  }
  return found;
}

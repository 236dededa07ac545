// Format 1 split a text anew at each send, and recorded only part numbers. This is its splitter with its limits, frozen,
// so that a partly sent item resumes at the right character whatever today's splitter would do.
interface Measure {
  maxLength: number;
  lengthOf(text: string): number;
}

const codePoints = (text: string) => [...text].length;
const codeUnits = (text: string) => text.length;
const escaped = (text: string) => text.replaceAll('&', '&amp;').replace(/[<>]/g, '&lt;').length;

const MEASURES: Record<string, Measure> = {
  slack: { maxLength: 4000, lengthOf: escaped },
  telegram: { maxLength: 4096, lengthOf: codePoints },
  discord: { maxLength: 2000, lengthOf: codePoints },
  whatsapp: { maxLength: 4096, lengthOf: codeUnits },
};

/** The last place at or before `index` where the part may end. At or before its start when there is none. */
type LastCut = (index: number) => number;

/** A paragraph, a line, a word. No-break spaces are left out, as their writer meant. */
const BREAKS = [/\n\r?\n/g, /\n/g, /[^\S\u00a0\u2007\u202f\ufeff]/g];

/** Intl.Segmenter spends time in proportion to its whole input on each segment, so it gets short slices. */
const SLICE = 256;

/** Parts that each fit one message and concatenate to the text. One is blank only if no split avoids that. */
export function splitAsFormat1(text: string, platform: string): string[] {
  const facts = MEASURES[platform];
  if (!facts || facts.lengthOf(text) <= facts.maxLength) return [text];
  const segmenter = new Intl.Segmenter('en', { granularity: 'grapheme' });
  const parts = cutUp(text, facts, (start, end) => {
    const segments = segmenter.segment(text.slice(start, end + 2));
    return (index) => start + (segments.containing(index - start)?.index ?? 0);
  });
  if (!parts.some(isBlank)) return parts;

  const safe = cutsThatLeaveNoBlank(text, facts, segmenter);
  if (!safe[0]) return parts;
  return cutUp(text, facts, (start, end) => {
    const firstVisible = start + text.slice(start, end).search(/\S/);
    return (index) => (index > firstVisible ? safe.lastIndexOf(1, index) : start);
  });
}

function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

function cutUp(text: string, facts: Measure, cutsWithin: (start: number, end: number) => LastCut): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = furthestEnd(text, start, facts);
    const cut = end === text.length ? end : bestCut(text, start, end, cutsWithin(start, end));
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

function bestCut(text: string, start: number, end: number, lastCut: LastCut): number {
  // A break in the first half would make a needlessly short message.
  const half = start + Math.floor((end - start) / 2);
  const secondHalf = text.slice(half, end);
  for (const pattern of BREAKS) {
    const cuts = Array.from(secondHalf.matchAll(pattern), (match) => half + match.index + match[0].length);
    const cut = cuts.findLast((index) => lastCut(index) === index);
    if (cut !== undefined) return cut;
  }
  const cut = lastCut(end);
  return cut > start ? cut : end;
}

/** Marks each place from which the rest of the text can be split with something visible in every part. */
function cutsThatLeaveNoBlank(text: string, { maxLength, lengthOf }: Measure, segmenter: Intl.Segmenter): Uint8Array {
  const pieces = graphemes(text, segmenter).flatMap((piece) => (lengthOf(piece) > maxLength ? [...piece] : piece));
  const safe = new Uint8Array(text.length + 1);
  let index = text.length;
  safe[index] = 1;
  let toNextSafeCut = 0;
  let shortestPart = Number.POSITIVE_INFINITY;
  for (const piece of pieces.reverse()) {
    const length = lengthOf(piece);
    index -= piece.length;
    toNextSafeCut += length;
    shortestPart = isBlank(piece) ? shortestPart + length : toNextSafeCut;
    if (shortestPart <= maxLength) {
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

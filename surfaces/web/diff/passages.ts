import { diffArrays } from 'diff';

/** For each of the two passes. Texts that differ too much to compare by word in this time are compared by line. */
const DIFF_MS = 150;

/** White space, or a character that `reveal` has spelt out. */
const SEPARATOR = /(\s+|<U\+[0-9A-F]{4,6}>)/;
const PLAIN_WORD = /^[a-z0-9]*$/i;

export type Unit = 'word' | 'line';

/** A replacement, and the unchanged text that follows it. */
interface Passage {
  removed: string;
  added: string;
  kept: string;
}

/** The segmenter is slow, so it is given only the pieces between spaces that may hold more than one word. */
function wordsOf(text: string): string[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
  return text
    .split(SEPARATOR)
    .flatMap((piece, place) =>
      place % 2 === 1 || PLAIN_WORD.test(piece)
        ? piece || []
        : Array.from(segmenter.segment(piece), ({ segment }) => segment),
    );
}

const linesOf = (text: string) => text.split(/(?<=\n)/);

/** Changes with only a space between them are joined, so that a rewritten phrase reads as one. */
export function passagesOf(before: string, after: string, by: Unit = 'word'): Passage[] {
  const compare = (split: typeof wordsOf) => diffArrays(split(before), split(after), { timeout: DIFF_MS });
  const changes = (by === 'word' ? compare(wordsOf) : undefined) ?? compare(linesOf);
  if (!changes) return [{ removed: before, added: after, kept: '' }];

  let passage: Passage = { removed: '', added: '', kept: '' };
  const passages = [passage];
  for (const [index, { value: words, added, removed }] of changes.entries()) {
    const value = words.join('');
    const joins = !added && !removed && value === ' ' && index > 0 && index < changes.length - 1;
    if (removed || joins) passage.removed += value;
    if (added || joins) passage.added += value;
    if (added || removed || joins) continue;
    passage.kept = value;
    passage = { removed: '', added: '', kept: '' };
    passages.push(passage);
  }
  return passages;
}

const CONTEXT_WORDS = 16;

/** Cuts each long unchanged stretch down to the words next to a change. */
export function abridged(passages: Passage[]): Passage[] {
  const isChange = (passage?: Passage) => Boolean(passage?.removed || passage?.added);
  return passages.map((passage, place) => {
    const words = wordsOf(passage.kept);
    const head = isChange(passage) ? words.slice(0, CONTEXT_WORDS) : [];
    const tail = isChange(passages[place + 1]) ? words.slice(-CONTEXT_WORDS) : [];
    if (words.length <= head.length + tail.length + CONTEXT_WORDS / 2) return passage;
    return { ...passage, kept: [head.join('').trimEnd(), '…', tail.join('').trimStart()].filter(Boolean).join(' ') };
  });
}

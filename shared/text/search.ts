// A search for words finds the texts that hold all of them, anywhere and in any case. There is no index: Redis scans the
// stored JSON for needles that a match must hold, and what it finds is checked here.

/** Part of a word. Redis knows nothing of case or Unicode, so each letter comes in every spelling that folds to it. */
export interface Needle {
  letters: string[][];
  /** The index of the letter that fewest texts are likely to hold. */
  rarest: number;
}

const MAX_NEEDLES = 8;
const MAX_LETTERS = 32;
/** What Latin text and the JSON around it hold most of, most frequent first. */
const FREQUENT = ' etaiocrsndh0123456789lu.,fbmpgywv';

/** Turkish pairs `I` with `ı` and `İ` with `i`, so all four are one letter. Phones type `’` for an apostrophe. */
function fold(text: string): string {
  return text.normalize('NFC').replace(/[İı]/g, 'i').toLowerCase().replaceAll('ς', 'σ').replaceAll('’', "'");
}

/** A phrase in double quotes counts as one word. */
export function wordsOf(query: string): string[] {
  return [...query.matchAll(/["“„]([^"“”]+)["”“]|[^\s"“”„]+/g)].map(([word, phrase]) => phrase ?? word);
}

export function holdsWords(text: string, words: string[]): boolean {
  const folded = fold(text);
  return words.every((word) => folded.includes(fold(word)));
}

let unfolded: Map<string, string[]> | undefined;

/** The other characters that fold to a letter: its capital, and the likes of `ς`, `ẞ` and the Kelvin sign. */
function variantsOf(letter: string): string[] {
  if (!unfolded) {
    unfolded = new Map();
    // Every character that `fold` may change.
    const foldable = /[\p{Changes_When_NFKC_Casefolded}ı’]/u;
    for (let code = 0; code < 0x30000; code++) {
      const character = String.fromCodePoint(code);
      const folded = foldable.test(character) ? fold(character) : character;
      if (folded !== character) unfolded.set(folded, [...(unfolded.get(folded) ?? []), character]);
    }
  }
  return unfolded.get(letter) ?? [];
}

/** Each way to write `start` and then these marks: in any case, in any order, and composed or not. */
function combinations(start: string, marks: string[]): string[] {
  const folded = fold(start);
  const forms = [...new Set([start, folded, ...variantsOf(folded)])];
  if (marks.length === 0) return forms;
  return forms.flatMap((form) => marks.flatMap((mark, index) => combinations(form + mark, marks.toSpliced(index, 1))));
}

function spellingsOf(letter: string): string[] {
  const [base = '', ...marks] = letter.normalize('NFD');
  const spellings = combinations(base, marks).flatMap((spelling) => [spelling, spelling.normalize('NFD')]);
  return [...new Set([letter, ...spellings.filter((spelling) => fold(spelling) === letter)])];
}

/** For the longest runs of the words' characters that JSON stores as they are. */
export function needlesFor(words: string[]): Needle[] {
  // What JSON may escape, and a letter whose marks can be written in too many orders.
  const searchableRuns = (text: string) => text.split(/["\\/\p{Cc}\p{Cs}]|\P{M}\p{M}{3,}/u);
  return words
    .flatMap((word) => searchableRuns(fold(word).normalize('NFD')))
    .map((run) => (run.normalize('NFC').match(/\P{M}\p{M}*/gu) ?? []).slice(0, MAX_LETTERS))
    .filter((letters) => letters.length > 0)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_NEEDLES)
    .map((letters) => {
      const rarities = letters.map((letter) => (FREQUENT + letter).indexOf(letter));
      return { letters: letters.map(spellingsOf), rarest: rarities.indexOf(Math.max(...rarities)) };
    });
}

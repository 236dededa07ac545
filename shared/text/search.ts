// A search for words finds the texts that hold all of them, anywhere and in any case. There is no index: Redis scans
// for one word that a match must hold, and what it finds is checked here.

/** Something that a stored value must hold in one of these spellings, once its ASCII letters are lowered. */
export interface Needle {
  within: 'text' | 'item';
  anyOf: string[];
}

const fold = (text: string) => text.normalize('NFC').toLowerCase().replaceAll('ς', 'σ');

/** A phrase in double quotes counts as one word. */
export function wordsOf(query: string): string[] {
  return [...query.matchAll(/["“„]([^"“”]+)["”“]|[^\s"“”„]+/g)].map(([word, phrase]) => phrase ?? word);
}

export function holdsWords(text: string, words: string[]): boolean {
  const folded = fold(text);
  return words.every((word) => folded.includes(fold(word)));
}

/** For the longest run of characters that JSON stores as they are. Redis can lower only ASCII, so other cases are listed. */
export function needleFor(within: Needle['within'], words: string[]): Needle[] {
  const runs = words.flatMap((word) => word.split(/[\s"\\/\p{Cc}]/u));
  const [longest = ''] = runs.sort((a, b) => b.length - a.length);
  const [initial = '', ...rest] = longest.toLowerCase();
  const cases = [longest, longest.toLowerCase(), longest.toUpperCase(), initial.toUpperCase() + rest.join('')];
  const spellings = cases.flatMap((word) => [word.normalize('NFC'), word.normalize('NFD')]);
  const anyOf = new Set(spellings.map((word) => word.replace(/[A-Z]/g, (letter) => letter.toLowerCase())));
  return longest ? [{ within, anyOf: [...anyOf] }] : [];
}

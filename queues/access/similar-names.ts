// Names that could be taken for each other: by a reader of a vote or an audit row, or by someone who types one.
import unhomoglyph from 'unhomoglyph';
import { isNear } from '../../shared/config/spelling.ts';
import type { Person } from '../../shared/model/person.ts';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const SEPARATORS = /[\s._'’-]+/g;

/**
 * Two names look alike if they share one of these forms, made with the table of confusable letters of Unicode's UTS #39.
 * There are two because a capital may pass for another letter than its small form does: `I` for `l`, and `i` for `і`.
 */
export function skeletonsOf(name: string): string[] {
  const bare = name.normalize('NFKD').replace(INVISIBLE, '');
  const forms = [bare, unhomoglyph(bare)].map((form) => unhomoglyph(form.toLowerCase()));
  return [...new Set(forms.map((form) => form.normalize('NFD').replace(SEPARATORS, '')))];
}

export function looksLike(name: string, other: string): boolean {
  return skeletonsOf(name).some((skeleton) => skeletonsOf(other).includes(skeleton));
}

const wordsOf = (name: string) => name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().split(SEPARATORS);

/** A short word is soon another word, so it is allowed fewer slips. */
const isSlipOf = (typed: string, meant: string) =>
  isNear(typed, meant, typed.length < 3 ? 0 : typed.length < 8 ? 1 : 2);

/** Whether `typed` is the person's name with a slip, some of its words, a look-alike of it, or one of their ways in. */
export function mayMean(typed: string, { name, ways = [] }: Person): boolean {
  const [words, own] = [wordsOf(typed.replace(/^@/, '')), wordsOf(name)];
  return (
    isSlipOf(words.join(''), own.join('')) ||
    words.every((word) => own.some((meant) => isSlipOf(word, meant))) ||
    looksLike(typed, name) ||
    ways.some((way) => `:${way}`.toLowerCase().endsWith(`:${typed.toLowerCase()}`))
  );
}

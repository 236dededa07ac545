import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reveal, revealLine, revealRuns } from '../../shared/text/invisible.ts';
import { ORDINARY } from './ordinary-text.ts';

const labels = (text) => revealRuns(text).flatMap(({ hidden }) => hidden ?? []);

test.each(Object.entries(ORDINARY))('%s is left as it is', (_, text) => {
  expect(revealRuns(text)).toEqual([{ text }]);
  expect(reveal(text)).toBe(text);
});

test.each([
  ['an escape', '\x1b[2J', '<U+001B>[2J'],
  ['a C1 escape', '\x9b2J', '<U+009B>2J'],
  ['a lone CR', 'no\ryes', 'no<U+000D>yes'],
  ['an override', 'a\u202eb', 'a<U+202E>b'],
  ['a joiner in Latin text', 'pay\u200dpal', 'pay<U+200D>pal'],
  ['a second joiner in Persian', 'می\u200c\u200cخ', 'می\u200c<U+200C>خ'],
  ['a joiner that joins no emoji', '🚀\u200d!', '🚀<U+200D>!'],
  ['a selector on a letter or a digit', 'a\ufe0f1\ufe0f', 'a<U+FE0F>1<U+FE0F>'],
  ['selectors piled on an emoji', '❤\ufe0f\ufe0f\u{e0100}', '❤\ufe0f<U+FE0F><U+E0100>'],
  ['tags dressed as a flag', '🏴\u{e0068}\u{e0069}\u{e007f}', '🏴<U+E0068><U+E0069><U+E007F>'],
  [
    'a tag after a real flag',
    `${ORDINARY['the flag of Scotland']}\u{e0061}`,
    `${ORDINARY['the flag of Scotland']}<U+E0061>`,
  ],
  ['odd spaces', 'a\u2003b\u00a0\u00a0c\u3000d', 'a<U+2003>b<U+00A0><U+00A0>c<U+3000>d'],
  ['blank letters', '\u3164\u2800', '<U+3164><U+2800>'],
  ['a line separator', 'a\u2028b', 'a<U+2028>b'],
  ['half a surrogate pair', 'a\ud83d', 'a<U+D83D>'],
])('%s is spelt out', (_, text, shown) => {
  expect(reveal(text)).toBe(shown);
});

test('CRLF is an ordinary line break', () => {
  expect(labels('a\r\nb')).toEqual([]);
  expect(reveal('a\r\nb')).toBe('a\nb');
  expect(revealLine('a\r\nb\tc\x07')).toBe('a↵b⇥c<U+0007>');
});

const character = fc.oneof(
  fc.constantFrom(...Object.values(ORDINARY).join(''), ...'\r\r\r\n\n\n\u202e\u2066\u061c\u200f\u2029'),
  fc.integer({ min: 0, max: 0xa0 }).map((code) => String.fromCharCode(code)),
  fc.string({ unit: 'binary', maxLength: 1 }),
);

test('runs concatenate to the text, and no control survives in what a terminal gets', () => {
  fc.assert(
    fc.property(fc.string({ unit: character, maxLength: 60, size: 'max' }), (text) => {
      const runs = revealRuns(text);
      expect(runs.map((run) => run.text).join('')).toBe(text);
      expect(reveal(text)).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u);
      expect(revealLine(text)).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test('no neighbour hides a run of invisible characters', () => {
  const visible = fc.constantFrom(...'a1❤🏴👩یकស葛ᠭ');
  const invisible = fc.constantFrom(...'\u200b\u200c\u200d\ufe0e\ufe0f\ufe00\u17b4\u180b\u{e0100}\u{e0067}\u00a0');
  fc.assert(
    fc.property(visible, fc.array(invisible, { minLength: 3 }), visible, (before, run, after) => {
      expect(labels(before + run.join('') + after).length).toBeGreaterThanOrEqual(run.length - 2);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

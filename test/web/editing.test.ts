import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asTyped, withEndingsOf } from '../../surfaces/web/card/line-endings.ts';
import { abridged, passagesOf } from '../../surfaces/web/diff/passages.ts';

const texts = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\r\n', '\r', '😀') });
const SEEDED = { seed: 4, numRuns: 2000 };

test('text that passes through the editor untouched comes back byte for byte', () => {
  fc.assert(
    fc.property(texts, (text) => withEndingsOf(text, asTyped(text)) === text),
    SEEDED,
  );
});

test('restoring line endings changes nothing else of what was typed', () => {
  fc.assert(
    fc.property(texts, texts.map(asTyped), (original, typed) => asTyped(withEndingsOf(original, typed)) === typed),
    SEEDED,
  );
});

test.each([
  ['one\r\ntwo\r\n', 'one\nnew\ntwo\n', 'one\r\nnew\r\ntwo\r\n'],
  ['one\r\ntwo\nthree\nfour', 'ONE\ntwo\nfour\nfive', 'ONE\r\ntwo\nfour\nfive'],
  ['one\ntwo', 'one\nnew\ntwo', 'one\nnew\ntwo'],
])('an edit of %j keeps its line endings', (original, typed, saved) => {
  expect(withEndingsOf(original, typed)).toBe(saved);
});

test('a diff reads as the earlier text one way, and as the later text the other', () => {
  fc.assert(
    fc.property(texts, texts, (before, after) => {
      const read = (side) => passagesOf(before, after).map((passage) => passage[side] + passage.kept);
      expect([read('removed').join(''), read('added').join('')]).toEqual([before, after]);
    }),
    SEEDED,
  );
  expect(passagesOf('We are now certified.', 'We are very glad.')[1]).toEqual({
    removed: 'now certified',
    added: 'very glad',
    kept: '.',
  });
});

const changesOf = (before, after) =>
  passagesOf(before, after).flatMap(({ removed, added }) => (removed || added ? [[removed, added]] : []));

test.each([
  ['Now in 🇩🇪!', '🇩🇪', '🇩🇰'],
  ['Hello 👩‍💻, hi', '👩‍💻', '👩‍🔬'],
  ['Выпуск выйдет завтра.', 'завтра', 'сегодня'],
  ['الإصدار يصدر غدا صباحا', 'يصدر', 'سيصدر'],
  ['הגרסה יוצאת מחר', 'יוצאת', 'תצא'],
  ['我们明天发布', '明天', '今天'],
  ['a<U+200B>b', '<U+200B>', '<U+202E>'],
])('a diff of %s keeps its words whole', (text, removed, added) => {
  expect(changesOf(text, text.replace(removed, added))).toEqual([[removed, added]]);
});

test('one changed word is found in 64 KiB, and the brief form keeps only what is near it', () => {
  const half = 'слово за словом, '.repeat(1090);
  const [before, after] = [`${half}вчера ${half}`, `${half}завтра ${half}`];
  expect(changesOf(before, after)).toEqual([['вчера', 'завтра']]);
  const brief = abridged(passagesOf(before, after)).map(({ added, kept }) => added + kept);
  expect(brief.join('')).toMatch(/^… .{20,60}завтра.{20,60} …$/);
});

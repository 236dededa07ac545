import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asTyped, withEndingsOf } from '../../surfaces/web/card/line-endings.ts';
import { passagesOf } from '../../surfaces/web/diff/passages.ts';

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

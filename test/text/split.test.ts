import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FACTS } from '../../shared/platforms/facts.ts';
import { splitText } from '../../shared/text/split.ts';

const units = (maxLength) => ({ maxLength, lengthOf: (text) => text.length });
const escaped = (maxLength) => ({ maxLength, lengthOf: (text) => [...text.replaceAll('&', '&amp;')].length });
const segmenter = new Intl.Segmenter('en', { granularity: 'grapheme' });
const graphemes = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);
const isBlank = (text) => text.trim() === '';
const FAMILY = '👨‍👩‍👧';

const piece = fc.constantFrom(
  'a',
  'word',
  ' ',
  '      ',
  '\n',
  '\n\n',
  '\r\n',
  '&',
  'e\u0301',
  '🚀',
  FAMILY,
  '🇩🇪',
  '語',
);
const texts = fc.array(piece, { minLength: 1, maxLength: 120, size: 'max' }).map((pieces) => pieces.join(''));
const measures = fc.tuple(fc.constantFrom(units, escaped), fc.integer({ min: 8, max: 40 })).map(([of, max]) => of(max));
const check = (predicate) => fc.assert(fc.property(texts, measures, predicate), { seed: 1, numRuns: 500 });

test('parts concatenate to the text, fit, and keep every grapheme whole', () => {
  check((text, facts) => {
    const parts = splitText(text, facts);
    expect(parts.every((part) => part !== '' && facts.lengthOf(part) <= facts.maxLength)).toBe(true);
    expect(parts.flatMap(graphemes)).toEqual(graphemes(text));
  });
});

test('a part is blank only when a search of every split finds none without one', () => {
  const seen = new Set();
  check((text, facts) => {
    const all = graphemes(text);
    const reachable = new Set([0]);
    for (const from of reachable) {
      for (let to = from, part = ''; to < all.length; ) {
        part += all[to++];
        if (facts.lengthOf(part) > facts.maxLength) break;
        if (!isBlank(part)) reachable.add(to);
      }
    }
    seen.add(reachable.has(all.length));
    expect(!splitText(text, facts).some(isBlank)).toBe(reachable.has(all.length));
  });
  expect(seen.size).toBe(2);
});

test('two neighbouring parts never fit in half a message', () => {
  check((text, facts) => {
    const parts = splitText(text, units(facts.maxLength));
    expect(parts.slice(1).every((part, index) => (parts[index] + part).length > facts.maxLength / 2)).toBe(true);
  });
});

test.each([
  ['a paragraph before a line', 'aaaaaaaaaa\n\nbb\ncc dd eeee', ['aaaaaaaaaa\n\n', 'bb\ncc dd eeee']],
  ['a CRLF paragraph', 'aaaaaaaaaa\r\n\r\nb\r\nc dddd', ['aaaaaaaaaa\r\n\r\n', 'b\r\nc dddd']],
  ['a line before a word', 'aaaaaaaaaaa\nbb cc dddddd', ['aaaaaaaaaaa\n', 'bb cc dddddd']],
  ['a word rather than after a short heading', 'Hi\n\naaaaaaaaaa bbbbbbbbbb', ['Hi\n\naaaaaaaaaa ', 'bbbbbbbbbb']],
  ['a space rather than a no-break space', 'aaaaaaaaaaa 10\u00a0000000000', ['aaaaaaaaaaa ', '10\u00a0000000000']],
  ['an earlier word to give a last newline company', 'aaaaaaaaaaaa bbbbbbb\n', ['aaaaaaaaaaaa ', 'bbbbbbb\n']],
])('cuts at %s', (_, text, parts) => {
  expect(splitText(text, units(20))).toEqual(parts);
});

test('a grapheme longer than a message is cut between code points', () => {
  expect(splitText(FAMILY, units(4))).toEqual(['👨\u200d', '👩\u200d', '👧']);
  const parts = splitText(`a${'\u0301'.repeat(1999)}\n`, units(1000));
  expect(parts.map((part) => part.length)).toEqual([1000, 999, 2]);
});

test('each platform counts in its own way', () => {
  expect(splitText('🚀'.repeat(4096), FACTS.telegram)).toHaveLength(1);
  expect(splitText('🚀'.repeat(4097), FACTS.telegram)).toHaveLength(2);
  expect(splitText('&'.repeat(801), FACTS.slack)).toEqual(['&'.repeat(800), '&']);
  expect(splitText('a'.repeat(65_536), units(Number.POSITIVE_INFINITY))).toHaveLength(1);
});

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

test('a code block or a link across the limit goes whole into the next message', () => {
  const prose = 'Some words. '.repeat(125);
  const block = `\`\`\`js\n${'run();\n\n'.repeat(100)}\`\`\``;
  expect(splitText(`${prose}\n${block}`, FACTS.discord)).toEqual([`${prose}\n`, block]);
  const link = `[${'the full notes '.repeat(40)}](https://example.com/notes)`;
  expect(splitText(prose + link, FACTS.discord)).toEqual([prose, link]);
});

test('a link stays whole inside a code block that is too long to', () => {
  const parts = splitText('```\naaaaaa[b c d](e f)gggggggggg\n```', units(16));
  expect(parts.join('|')).toContain('[b c d](e f)');
});

test.each([
  ['Chinese after a sentence', '今天天气很好，我们去公园。明天下雨我们在家', 16, '今天天气很好，我们去公园。'],
  ['Thai between words', 'วันนี้อากาศดีมากเราไปโรงเรียน', 25, 'วันนี้อากาศดีมากเราไป'],
])('cuts %s', (_, text, max, first) => {
  expect(splitText(text, units(max))[0]).toBe(first);
});

test('whatever readers need whole stays whole, in any script, with or without spaces around it', () => {
  const prose = fc.constantFrom(
    'some words ',
    'слова ',
    'كلمات ',
    '语言文字',
    'ภาษาไทย',
    'शब्द ',
    '🚀',
    '。',
    '\n',
    '\n\n',
  );
  const whole = fc.constantFrom(
    '```js\na();\n\nb(`c`);\n```\n',
    '````\n```\nx y\n```\n````\n',
    '~~~\nx y\n\nz\n~~~\n',
    '`npm run a b`文',
    '[the [full] notes](https://e.com/a_(b) "A b")',
    '![図 の 説明](https://e.com/図.png)',
    '<https://e.com|the notes>',
    'https://e.com/a-b/c?d=1&e=2#f文',
    ' https://ru.e.org/wiki/Привет,мир ',
    ' ann.lee@example.com文',
    '||the butler did it||',
    '**not at all**',
  );
  const chunks = fc.array(
    fc.oneof(
      prose.map((text) => ({ text })),
      whole.map((text) => ({ text, whole: text.replace(/文$/, '').trim() })),
    ),
    { minLength: 5, maxLength: 60, size: 'max' },
  );
  const sizes = fc
    .tuple(fc.constantFrom(units, escaped), fc.integer({ min: 70, max: 160 }))
    .map(([of, max]) => of(max));
  fc.assert(
    fc.property(chunks, sizes, (chunks, facts) => {
      const text = chunks.map((chunk) => chunk.text).join('');
      const parts = splitText(text, facts);
      expect(parts.join('')).toBe(text);
      expect(parts.every((part) => !isBlank(part) && facts.lengthOf(part) <= facts.maxLength)).toBe(!isBlank(text));
      for (const { whole } of chunks.filter((chunk) => chunk.whole)) {
        const count = (where) => where.split(whole).length - 1;
        expect(count(parts.join('✂')), parts.join('✂')).toBe(count(text));
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each(['[', '[a](', '[[a]', '`', '`` ` ', '<a', '**a\n', 'http://', '```a ', '語'])(
  'a text of nothing but %j is measured a few times over, and no more',
  (unit) => {
    const text = unit.repeat(65_536 / unit.length);
    let measured = 0;
    const lengthOf = (part) => {
      measured += part.length;
      return part.length;
    };
    expect(splitText(text, { maxLength: 2000, lengthOf }).join('')).toBe(text);
    expect(measured).toBeLessThan(text.length * 12);
  },
);

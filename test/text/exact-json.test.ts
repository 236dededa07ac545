import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../shared/text/canonical-json.ts';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';

const NUMBER = /^-?(0|[1-9]\d{0,30})(\.\d{1,30})?([eE][+-]?\d{1,3})?$/;

test('any number keeps its digits, beside any text', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', '1.0', ':', ',', '-', 'é') });
  fc.assert(
    fc.property(fc.stringMatching(NUMBER), text, (digits, words) => {
      const json = `{"__proto__":${digits},"a":[${JSON.stringify(words)},${digits},{"isLosslessNumber":true}]}`;
      expect([stringifyJson(parseJson(json)), canonicalJson(parseJson(json))]).toEqual([json, json]);
    }),
    { seed: 5, numRuns: 2000 },
  );
});

test('ordinary numbers stay plain, so their canonical text and its hash are what they always were', () => {
  const json = '{"a":[0,-1,2500,0.1,19.99,1e-7,9007199254740991]}';
  expect(parseJson(json)).toStrictEqual(JSON.parse(json));
  expect(canonicalJson(parseJson(json))).toBe(json);
});

test('a BigInt and an indented number keep their digits, and anything else is written as JSON.stringify writes it', () => {
  expect(stringifyJson({ id: 2n ** 64n })).toBe('{"id":18446744073709551616}');
  expect(stringifyJson(parseJson('[2.50]'), 2)).toBe('[\n  2.50\n]');
  expect(stringifyJson(undefined)).toBe('null');
  const plain = { text: '"isLosslessNumber":true', gone: undefined, list: [1.5, null, {}] };
  expect(stringifyJson(plain, 2)).toBe(JSON.stringify(plain, null, 2));
});

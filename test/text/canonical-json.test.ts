import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { canonicalJson } from '../../shared/text/canonical-json.ts';

const refusal = (code) => expect.objectContaining({ code });
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
const reversedKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

const holdsRoundedInteger = (value) =>
  typeof value === 'object'
    ? Object.values(value ?? {}).some(holdsRoundedInteger)
    : Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value) < 1e21;

test('a 64-bit id is refused, since it has already been rounded', () => {
  expect(() => canonicalJson(JSON.parse('{"channel":1234567890123456789}'))).toThrow('Send it as a string');
  expect(canonicalJson([Number.MAX_SAFE_INTEGER])).toBe('[9007199254740991]');
});

test('the text carries the same value, whatever order its keys came in', () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 5, stringUnit: 'binary' }), (json) => {
      fc.pre(!holdsRoundedInteger(JSON.parse(json)));
      const text = canonicalJson(JSON.parse(json));
      expect(JSON.parse(text)).toEqual(JSON.parse(json));
      expect(canonicalJson(JSON.parse(json, reversedKeys))).toBe(text);
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('keys sort as text, and __proto__ is data', () => {
  const value = JSON.parse('{"b":[2,1],"__proto__":{"admin":true},"9":0,"10":0,"toJSON":"é"}');
  expect(canonicalJson(value)).toBe('{"10":0,"9":0,"__proto__":{"admin":true},"b":[2,1],"toJSON":"é"}');
});

test('the size limit is exact, in bytes', () => {
  const largest = 'é'.repeat((LIMITS.argumentBytes - 2) / 2);
  expect(canonicalJson(largest)).toBe(`"${largest}"`);
  expect(() => canonicalJson(`${largest}a`)).toThrow(refusal('TOO_LARGE'));
});

test('the depth limit is exact', () => {
  expect(canonicalJson(nested(LIMITS.argumentDepth))).toHaveLength(2 * LIMITS.argumentDepth);
  expect(() => canonicalJson(nested(LIMITS.argumentDepth + 1))).toThrow(refusal('TOO_LARGE'));
});

test('a cycle, and a value that would unfold to terabytes, are refused', () => {
  const cycle = [];
  cycle.push(cycle);
  expect(() => canonicalJson(cycle)).toThrow(refusal('TOO_LARGE'));
  let wide = [];
  for (let level = 0; level < 12; level++) wide = Array(10).fill(wide);
  expect(() => canonicalJson(wide)).toThrow(refusal('TOO_LARGE'));
});

test.each([
  ['an ill-formed string', '\ud83d'],
  ['an ill-formed key', { '\udc00': 1 }],
  ['NaN', Number.NaN],
  ['a number too large for a double', JSON.parse('1e999')],
  ['undefined', undefined],
  ['a hole', Array(1)],
  ['a bigint', 1n],
  ['a function', () => 1],
  ['a date', new Date(0)],
  ['a map', new Map()],
])('%s is refused, not altered', (_, value) => {
  expect(() => canonicalJson({ value })).toThrow(refusal('INVALID_INPUT'));
});

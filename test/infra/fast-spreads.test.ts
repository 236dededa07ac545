import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { withFastSpreads } from '../../scripts/fast-spreads.ts';

test('the build starts only a growing object from an empty one, and the result is the same', () => {
  const code = `const a = { é: '🚀 { ...a, b }' }; const { é, ...rest } = { ...a, b: { ...a, ...{ ...a } } };
    JSON.stringify([é, rest, [...[1], 2], { c: 1, ...a }])`;
  const changed = withFastSpreads(code);
  expect(changed.match(/\.\.\.\{\},/g)).toHaveLength(2);
  expect(runInNewContext(changed)).toBe(runInNewContext(code));
});

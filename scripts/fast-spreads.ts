// On Node 20, an object that starts with a spread and then gains a field, as in `{ ...item, state }`, gets a new hidden class
// each time. That takes some fifteen times as long as usual, and leaves garbage that only a full collection frees.
// Starting from an empty object gives the same result on the fast path.
import type { Plugin } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';

export function withFastSpreads(code: string): string {
  const cuts = [0];
  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === 'SpreadElement' && second) cuts.push(first.start);
    },
  }).visit(parseSync('chunk.cjs', code).program);
  cuts.sort((a, b) => a - b);
  return cuts.map((start, index) => code.slice(start, cuts[index + 1])).join('...{},');
}

/** It runs on the finished chunks, since the minifier would take the empty object out again. */
export const fastSpreads: Plugin = {
  name: 'fast-spreads',
  generateBundle(_options, files) {
    for (const file of Object.values(files)) if (file.type === 'chunk') file.code = withFastSpreads(file.code);
  },
};

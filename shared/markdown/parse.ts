// Markdown to a tree.
import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { checkComplexity } from './complexity.ts';

/**
 * Of GFM's inline syntax. A bare address is read as one piece, so that its _ and * are never taken for emphasis.
 * Footnotes are left out, and so are bare email addresses, which the parser would look for at every word.
 */
const GFM_INLINE = ['strikethrough', 'tasklistCheck', 'protocolAutolink', 'wwwAutolink'];

// With single tildes, "~5 to 10~" would be struck out.
const { text: inline = {}, document: _footnotes, ...syntax } = gfm({ singleTilde: false });

type Construct = Exclude<(typeof inline)[string], unknown[] | undefined>;

const ADDRESS_STARTS = ['www.', 'http://', 'https://'];

const addressStart: Construct = {
  partial: true,
  tokenize(effects, ok, nok) {
    let read = '';
    const next: typeof ok = (code) => {
      if (ADDRESS_STARTS.includes(read)) {
        effects.exit('data');
        return ok(code);
      }
      read += String.fromCharCode(code ?? 0).toLowerCase();
      if (!ADDRESS_STARTS.some((start) => start.startsWith(read))) return nok(code);
      if (read.length === 1) effects.enter('data');
      effects.consume(code);
      return next;
    };
    return next;
  },
};

/** After an open bracket, the library looks back over the paragraph at each w or h. This keeps that to real addresses. */
function onlyAtAddresses(construct: Construct): Construct {
  return {
    ...construct,
    tokenize(effects, ok, nok) {
      return effects.check(addressStart, construct.tokenize.call(this, effects, ok, nok), nok);
    },
  };
}

const wanted = Object.entries(inline).flatMap(([code, constructs = []]) => {
  const kept = [constructs]
    .flat()
    .filter(({ name = '' }) => GFM_INLINE.includes(name))
    .map((construct) => (construct.name?.endsWith('Autolink') ? onlyAtAddresses(construct) : construct));
  return kept.length > 0 ? [[code, kept] as const] : [];
});

const OPTIONS = {
  extensions: [{ ...syntax, text: Object.fromEntries(wanted), disable: { null: ['htmlFlow', 'htmlText'] } }],
  // The only transform is a second search for bare addresses.
  mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
};

/** Raw HTML is not recognised, so it stays text. */
export function parseMarkdown(text: string): Root {
  checkComplexity(text);
  return fromMarkdown(text, OPTIONS);
}

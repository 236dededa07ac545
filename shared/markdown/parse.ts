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

const wanted = Object.entries(inline).flatMap(([code, constructs = []]) => {
  const kept = [constructs].flat().filter(({ name = '' }) => GFM_INLINE.includes(name));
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

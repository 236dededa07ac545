// Writes a payload's tree as the text of a draft.
import type { Nodes, Root } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { checkText } from '../../shared/draft.ts';
import { hasCode } from '../../shared/errors.ts';
import { parseMarkdown } from '../../shared/markdown/parse.ts';
import type { Converted } from './payload.ts';

const SEPARATORS: Partial<Record<Nodes['type'], string>> = {
  ...{ root: '\n\n', blockquote: '\n\n', list: '\n', listItem: '\n' },
  ...{ table: '\n', tableRow: ' | ' },
};

/** Every word and address, with no formatting. */
export function plainTextOf(node: Nodes): string {
  if (node.type === 'break') return '\n';
  if ('value' in node) return node.value;
  const inner = 'children' in node ? node.children.map(plainTextOf).join(SEPARATORS[node.type] ?? '') : '';
  const label = inner || ('alt' in node && node.alt) || '';
  if (!('url' in node) || node.url === label) return label;
  return label ? `${label} (${node.url})` : node.url;
}

/** Markdown cannot write every tree: a struck-out span that ends in a full stop before a letter would show its marks. */
function readsBackAs(markdown: string, plain: string): boolean {
  const visible = (text: string) => text.replace(/[\s|]+/g, '');
  try {
    checkText({ text: markdown });
    return visible(plainTextOf(parseMarkdown(markdown))) === visible(plain);
  } catch (error) {
    // A long log can have more escapes than a Markdown draft may.
    if (hasCode(error, 'INVALID_INPUT', 'TOO_LARGE')) return false;
    throw error;
  }
}

/** Markdown, in which the library has escaped whatever is only text; or plain text, where that would not read the same. */
export function writeDraft({ blocks, dropped }: Converted): { body: string; format?: 'markdown' } {
  const tree: Root = { type: 'root', children: blocks };
  const plain = plainTextOf(tree);
  if (plain.trim() === '') return { body: '' };
  checkText({ text: plain });
  const markdown = toMarkdown(tree, { extensions: [gfmToMarkdown()], bullet: '-' }).trimEnd();
  if (readsBackAs(markdown, plain)) return { body: markdown, format: 'markdown' };
  dropped.push('its formatting');
  return { body: plain };
}

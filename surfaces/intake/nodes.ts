// Builders for the Markdown tree of a payload. Each gives a list, which is empty when there is nothing to show.
import type { BlockContent, Paragraph, PhrasingContent, RootContent } from 'mdast';
import { quoted } from './submission.ts';

export type Inline = PhrasingContent[];
export type Style = 'strong' | 'emphasis' | 'delete';

export const words = (value: string): Inline => (value ? [{ type: 'text', value }] : []);

/** Markdown cannot style white space at the edge of a span, so that is moved outside. */
export function styled(type: Style, content: Inline): Inline {
  const children = content.flatMap((node) => (node.type === type ? node.children : [{ ...node }]));
  const [first, last] = [children[0], children.at(-1)];
  const before =
    first?.type === 'text' ? first.value.slice(0, first.value.length - first.value.trimStart().length) : '';
  if (first?.type === 'text') first.value = first.value.trimStart();
  const after = last?.type === 'text' ? last.value.slice(last.value.trimEnd().length) : '';
  if (last?.type === 'text') last.value = last.value.trimEnd();
  const shown = children.filter((node) => node.type !== 'text' || node.value);
  return [...words(before), ...(shown.length > 0 ? [{ type, children: shown }] : []), ...words(after)];
}

const hasLink = (content: Inline): boolean =>
  content.some((node) => node.type === 'link' || ('children' in node && hasLink(node.children)));

export function linked(url: string, label: Inline = []): Inline {
  if (!url) return label;
  // A link cannot hold another, so this address comes after a label that has one.
  if (hasLink(label)) return [...label, ...words(' ('), ...linked(url), ...words(')')];
  return [{ type: 'link', url, children: label.length > 0 ? label : words(url) }];
}

export function joined(separator: string, pieces: Inline[]): Inline {
  return pieces
    .filter((piece) => piece.length > 0)
    .flatMap((piece, nth) => (nth ? [...words(separator), ...piece] : piece));
}

/** A blank line in the text starts a new paragraph. */
export function paragraphs(content: Inline): Paragraph[] {
  const all: Inline[] = [[]];
  for (const node of mergeTexts(content)) {
    const [head, ...others] = node.type === 'text' ? node.value.split(/\n(?:[ \t]*\n)+/).map(words) : [[node]];
    all.at(-1)?.push(...(head ?? []));
    for (const other of others) all.push(other);
  }
  return all.map(trimmed).flatMap((children) => (children.length > 0 ? [{ type: 'paragraph', children }] : []));
}

function mergeTexts(content: Inline): Inline {
  const merged: Inline = [];
  for (const node of content) {
    const last = merged.at(-1);
    if (node.type === 'text' && last?.type === 'text') last.value += node.value;
    else merged.push({ ...node });
  }
  return merged;
}

function trimmed(content: Inline): Inline {
  return content.flatMap((node, nth) => {
    if (node.type !== 'text') return [node];
    const value = nth === 0 ? node.value.replace(/^(?: ?\n)* ?(?! )|^\n+/, '') : node.value;
    return words(nth === content.length - 1 ? value.trimEnd() : value);
  });
}

export const heading = (content: Inline) => paragraphs(styled('strong', content));

export const codeBlock = (value: string, lang?: string): BlockContent[] =>
  value.trim() ? [{ type: 'code', value, lang }] : [];

export const quote = (children: BlockContent[]): BlockContent[] =>
  children.length > 0 ? [{ type: 'blockquote', children }] : [];

/** A field's name in bold, with its value after it. */
export function labelled(name: Inline, [first, ...rest]: RootContent[]): RootContent[] {
  if (first?.type !== 'paragraph') return [...heading(name), ...(first ? [first] : []), ...rest];
  return [...paragraphs(joined(': ', [styled('strong', name), first.children])), ...rest];
}

/** An id means nothing outside its workspace, so a mention stays as text and notifies nobody. */
export function mention(sign: string, name: string, dropped: string[]): Inline {
  const text = sign + name.replace(/^[@#]/, '');
  dropped.push(`the mention ${quoted(text)}, which stays as text`);
  return words(text);
}

/** Nothing here can answer a click. A button that only opens an address becomes a link. */
export function control(kind: string, label: string, url: string, dropped: string[]): Inline {
  const name = `the ${kind.replaceAll('_', ' ') || 'control'}${label && ` ${quoted(label)}`}`;
  dropped.push(url ? `${name}, which is now a link` : name);
  return url ? linked(url, words(label)) : [];
}

/** Seconds since the epoch, or a date, in UTC. Anything else stays as it was written. */
export function timeText(given: string): string {
  const date = new Date(/^\d+(\.\d+)?$/.test(given) ? Number(given) * (Number(given) < 1e11 ? 1000 : 1) : given);
  const hasZone = /^[\d.]+$|(?:Z|[+-]\d\d:?\d\d)$/.test(given);
  return hasZone && !Number.isNaN(date.getTime()) ? date.toISOString().replace(/T(.{8}).*/, ' $1 UTC') : given;
}

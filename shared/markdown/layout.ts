// The one walk of the Markdown tree. Whatever a platform lacks is turned here into something that it has.
import type { Code, List, PhrasingContent, Resource, Root, RootContent, Table } from 'mdast';
import { LIMITS } from '../limits.ts';
import {
  type Block,
  type Dialect,
  isAddressOf,
  type ListItem,
  mergeRuns,
  plainTextOf,
  type Run,
  type Style,
  textOf,
  trimRuns,
  WEB,
} from './block.ts';
import { tooComplex } from './complexity.ts';
import { type Link, linkTarget } from './links.ts';
import { mentionRuns } from './mentions.ts';
import { alignTable } from './table.ts';

/** A reference repeats its address at each use, so a short source could otherwise make a huge post. */
const MAX_ADDRESS_TEXT = 1.25 * LIMITS.textBytes;

const EMPHASIS = { strong: 'bold', emphasis: 'italic', delete: 'strike' } as const;

export function layOut(tree: Root, dialect: Dialect): { blocks: Block[]; links: Link[] } {
  const blocks: Block[] = [];
  const links: Link[] = [];
  let addressText = 0;
  let quotes = 0;
  /** Where the next block goes. */
  const place: Pick<Block, 'tight' | 'quote' | 'depth' | 'item'> = { tight: false, depth: 0 };

  function link({ url: written, title }: Resource, content: Run[], style: Style): Run[] {
    addressText += written.length + (title?.length ?? 0);
    if (addressText > MAX_ADDRESS_TEXT) throw tooComplex('repeats too many long addresses');
    const label = textOf(content).replaceAll('\n', ' ').trim();
    const url = linkTarget(written);
    const aside = (run: Run): Run[] => [{ text: ' (' }, run, { text: ')' }];
    const titled = title ? aside({ ...style, text: title }) : [];
    const address: Run = url && dialect.links(url, url) ? { text: url, url } : { text: written };
    const bare = label === '' || isAddressOf(label, written);
    const hidden = url !== undefined && label !== '' && dialect.links(url, label);
    if (url) links.push({ label, url, labelled: !bare });

    // Discord has labelled links, but takes no address as a label. So `https://example.com/ü` links only in its exact form.
    const needsExactForm = label === '' || (url !== undefined && WEB.test(label) && dialect.links(url, ''));
    if (bare) return [hidden ? { text: label, url } : needsExactForm ? address : { text: label }, ...titled];
    if (!hidden) return [...content, ...(written ? aside(address) : []), ...titled];
    const linked = content.map(({ code, mention, ...run }) => ({ ...run, text: run.text.replaceAll('\n', ' '), url }));
    return [...linked, ...titled];
  }

  /** An image inside a link would be a link inside a link, so its address comes after. */
  function linkWithChildren(target: Resource, children: PhrasingContent[], style: Style): Run[] {
    const images: Run[] = [];
    const content = inline(children, style, (image) => {
      images.push({ text: ' (' }, ...link(image, [], style), { text: ')' });
    });
    return [...link(target, content, style), ...images];
  }

  function inline(nodes: PhrasingContent[], style: Style, defer?: (target: Resource) => void): Run[] {
    return nodes.flatMap((node): Run[] => {
      switch (node.type) {
        case 'text':
          if (!dialect.mentions) return [{ ...style, text: node.value }];
          return mentionRuns(node.value, dialect.mentions).map((run) => ({ ...style, ...run }));
        case 'break':
          return [{ text: '\n' }];
        case 'inlineCode':
          // Telegram allows no other style on code.
          return [{ text: node.value.replaceAll('\n', ' '), code: true }];
        case 'strong':
        case 'emphasis':
        case 'delete':
          return inline(node.children, { ...style, [EMPHASIS[node.type]]: true }, defer);
        case 'link':
        case 'image': {
          if ('children' in node && !defer) return linkWithChildren(node, node.children, style);
          const label = 'children' in node ? inline(node.children, style, defer) : [{ ...style, text: node.alt ?? '' }];
          if (!defer) return link(node, label, style);
          defer(node);
          return label;
        }
        default:
          throw new Error(`The parser made a ${node.type}, which has no layout.`);
      }
    });
  }

  function add(kind: Block['kind'], content: Run[], more?: Partial<Block>): void {
    const runs = trimRuns(mergeRuns(content), kind);
    if (runs.length === 0) return;
    if (kind !== 'paragraph' && place.item) addEmptyItem();
    blocks.push({ kind, runs, ...place, ...more });
    Object.assign(place, { tight: false, item: undefined });
  }

  function addEmptyItem(): void {
    const { number } = place.item as ListItem;
    const marker = number === undefined ? '•' : `${number}.`;
    blocks.push({ kind: 'paragraph', runs: [{ text: marker }], ...place, depth: place.depth - 1, item: undefined });
    Object.assign(place, { tight: true, item: undefined });
  }

  function list({ children, ordered, start, spread }: List): void {
    if (place.item) addEmptyItem();
    place.depth++;
    for (const [index, item] of children.entries()) {
      if (index > 0) place.tight = !spread;
      place.item = { number: ordered ? (start ?? 1) + index : undefined };
      for (const [at, child] of item.children.entries()) {
        if (at > 0) place.tight = !item.spread;
        if (at === 0 && child.type === 'paragraph' && typeof item.checked === 'boolean')
          add('paragraph', [{ text: item.checked ? '☑ ' : '☐ ' }, ...inline(child.children, {})]);
        else block(child);
      }
      if (place.item) addEmptyItem();
    }
    place.depth--;
    place.tight = false;
  }

  function code({ lang, meta, value }: Code): void {
    const language = lang && !meta && /^[\w+#.-]{1,32}$/.test(lang) ? lang : undefined;
    // Anything else after the fence may be words that were meant for the first line.
    const first = lang && !language ? `${[lang, meta].join(' ').trim()}\n` : '';
    add('pre', [{ text: first + value }], { language });
  }

  function table({ children, align }: Table): void {
    const cellOf = (runs: Run[]) => (dialect.tables ? runs : [{ text: plainTextOf(runs) }]);
    const rows = children.map((row) => row.children.map((cell) => cellOf(inline(cell.children, {}))));
    add('pre', alignTable(rows, align ?? []), dialect.tables ? { table: { rows, align: align ?? [] } } : {});
  }

  function block(node: RootContent): void {
    if (node.type === 'paragraph') add('paragraph', inline(node.children, {}));
    else if (node.type === 'heading' && place.depth > 0) add('paragraph', inline(node.children, { bold: true }));
    else if (node.type === 'heading') add('heading', inline(node.children, {}), { level: node.depth });
    else if (node.type === 'thematicBreak') add('paragraph', [{ text: '──────────' }]);
    else if (node.type === 'code') code(node);
    else if (node.type === 'table') table(node);
    else if (node.type === 'list') list(node);
    else if (node.type === 'blockquote') {
      const outer = place.quote;
      place.quote ??= ++quotes;
      node.children.forEach(block);
      place.quote = outer;
    }
  }

  tree.children.forEach(block);
  return { blocks, links };
}

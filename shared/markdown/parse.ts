// Markdown to a tree, in which references are already links.
import type { Token } from 'markdown-it';
import type { AlignType, Parent, Root, RootContent } from 'mdast';
import { MAX_BLOCKS, MAX_CELLS, MAX_DEPTH, MAX_MARKS, tooComplex } from './complexity.ts';
import { tokenize, unescapeAll } from './tokenize.ts';

type Branch = Root | Extract<RootContent, Parent>;

/** The indent and the marks of quotes. */
const MARGIN = /^[ \t>]*/gm;
const HOLDS_BLOCKS = new Set(['root', 'blockquote', 'listItem']);
const TASK = /^\[([ xX])\][ \t]+/;

const PARENTS: Record<string, RootContent['type']> = {
  p: 'paragraph',
  strong: 'strong',
  em: 'emphasis',
  s: 'delete',
  blockquote: 'blockquote',
  li: 'listItem',
  tr: 'tableRow',
  th: 'tableCell',
  td: 'tableCell',
};

const attribute = (token: Token, name: string) => token.attrGet(name)?.toString();

/** Nothing for a token that needs no node, such as a table's head. */
function nodeOf(token: Token): RootContent | undefined {
  const { type, tag, content } = token;
  switch (type) {
    case 'text':
    case 'text_special':
      return content ? { type: 'text', value: content } : undefined;
    case 'softbreak':
      return { type: 'text', value: '\n' };
    case 'hardbreak':
      return { type: 'break' };
    case 'code_inline':
      return { type: 'inlineCode', value: content };
    case 'link_open':
      return { type: 'link', url: attribute(token, 'href') ?? '', title: attribute(token, 'title'), children: [] };
    case 'image': {
      // A description is plain text, so one that holds an address stays as it was written.
      const inner = token.children ?? [];
      const words = inner.map((one) => (one.tag === 'br' ? '\n' : one.content)).join('');
      const alt = inner.some(({ attrs }) => attrs) ? content : words;
      return { type: 'image', url: attribute(token, 'src') ?? '', title: attribute(token, 'title'), alt };
    }
    case 'heading_open':
      return { type: 'heading', depth: Number(tag[1]) as 1, children: [] };
    case 'bullet_list_open':
    case 'ordered_list_open':
      return { type: 'list', ordered: tag === 'ol', start: Number(attribute(token, 'start') ?? 1), children: [] };
    case 'fence':
    case 'code_block': {
      const [, lang, meta] = /^(\S+)\s*(.+)?/s.exec(unescapeAll(token.info).trim()) ?? [];
      return { type: 'code', lang, meta, value: content.replace(/\n$/, '') };
    }
    case 'table_open':
      return { type: 'table', align: [], children: [] };
    case 'hr':
      return { type: 'thematicBreak' };
  }
  const parent = PARENTS[tag];
  return parent && ({ type: parent, children: [] } as RootContent);
}

/** Takes the `[x]` off the first words of a list item. */
function takeTaskMark({ content, children }: Token): boolean | undefined {
  const first = children?.[0];
  const mark = first && TASK.test(content) && TASK.exec(first.content);
  if (!mark) return undefined;
  first.content = first.content.slice(mark[0].length);
  return mark[1] !== ' ';
}

function definitionAsText(source: string): RootContent {
  return { type: 'paragraph', children: [{ type: 'text', value: source.slice(source.indexOf('[')) }] };
}

function cellsOf(row: string): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** GFM ends a cell at a pipe even in code, as in `string | null`. Such pipes are kept if the row then fits its header. */
function withCodeWhole(row: string, columns: number): string[] | undefined {
  const cells = cellsOf(row.replace(/`[^`]*`/g, (code) => code.replace(/(?<!\\)\|/g, '\\|')));
  return cells.length === columns ? cells : undefined;
}

export function parseMarkdown(markdown: string): Root {
  const text = markdown.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const lines = text.split('\n');
  const sourceOf = ({ map }: Token) => lines.slice(map?.[0], map?.[1]).join('\n').replace(MARGIN, '');
  const { tokens, tokenizeInline } = tokenize(text);
  const definitions: { label: unknown; node: RootContent; siblings: RootContent[] }[] = [];
  const usedLabels = new Set<unknown>();
  const count = { depth: 0, blocks: 0, cells: 0, marks: 0 };
  let row = '';

  const root: Root = { type: 'root', children: [] };
  const open: Branch[] = [root];

  function addInline(token: Token): void {
    const inner = token.children ?? [];
    const marks = inner.filter(({ tag, nesting }) => nesting >= 0 && tag !== '' && tag !== 'br').length;
    count.marks += marks;
    if (marks > MAX_MARKS.paragraph || count.marks > MAX_MARKS.all)
      throw tooComplex('has too many marks such as * and [');
    const item = open.at(-2);
    const isFirst = item?.type === 'listItem' && item.children.length === 1;
    if (isFirst && item.children[0]?.type === 'paragraph') item.checked = takeTaskMark(token);
    inner.forEach(add);
  }

  /** The parser fits each row to the header, which would lose the words of any further cells. */
  function restoreCells({ children }: Parent): void {
    const written = cellsOf(row);
    const rejoined = written.length > children.length ? withCodeWhole(row, children.length) : undefined;
    children.splice(rejoined ? 0 : written.length);
    for (const cell of (rejoined ?? written).slice(children.length)) {
      const node: Branch = { type: 'tableCell', children: [] };
      children.push(node);
      open.push(node);
      tokenizeInline(cell).forEach(add);
      open.pop();
    }
  }

  function close({ tag }: Token): void {
    if (tag === 'thead' || tag === 'tbody') return;
    const node = open.pop();
    const table = open.at(-1);
    if (node?.type !== 'tableRow') return;
    const parsed = node.children.length;
    if (table?.children[0] !== node) restoreCells(node);
    count.cells += Math.max(parsed, node.children.length);
    if (count.cells > MAX_CELLS) throw tooComplex(`has more than ${MAX_CELLS} table cells`);
  }

  function add(token: Token): void {
    if (token.tag === 'li' || token.tag === 'blockquote') count.depth += token.nesting;
    if (count.depth > MAX_DEPTH || open.length > 3 * MAX_DEPTH)
      throw tooComplex(`is nested more than ${MAX_DEPTH} deep`);
    if (token.type === 'inline') addInline(token);
    else if (token.nesting < 0) close(token);
    else append(token);
  }

  function append(token: Token): void {
    const parent = open.at(-1) as Branch;
    const siblings: RootContent[] = parent.children;
    const isDefinition = token.type === 'reference_definition';
    const node = isDefinition ? definitionAsText(sourceOf(token)) : nodeOf(token);
    if (!node) return;
    if (HOLDS_BLOCKS.has(parent.type) && ++count.blocks > MAX_BLOCKS)
      throw tooComplex(`has more than ${MAX_BLOCKS} blocks`);
    if (isDefinition) definitions.push({ label: token.meta?.label, node, siblings });
    else if (token.meta) usedLabels.add(token.meta.label);

    if (token.tag === 'tr') row = sourceOf(token);
    const table = open.at(-2);
    if (token.tag === 'th' && table?.type === 'table')
      table.align?.push((attribute(token, 'style')?.split(':')[1] ?? null) as AlignType);
    if ((parent.type === 'list' || parent.type === 'listItem') && siblings.length > 0)
      parent.spread ||= /^[ \t>]*$/.test(lines[(token.map?.[0] ?? 0) - 1] ?? '');
    siblings.push(node);
    if (token.nesting > 0) open.push(node as Branch);
  }

  tokens.forEach(add);
  // A definition that nothing uses, such as "[1]: https://example.com", is there to be read.
  for (const { label, node, siblings } of definitions)
    if (usedLabels.delete(label)) siblings.splice(siblings.indexOf(node), 1);
  return root;
}

// An email is HTML with a plain alternative. Styles are inline, since mail programs drop style sheets.
import { type Block, type Dialect, groupBy, plainText, type Run, textOf } from '../markdown/block.ts';
import { styledRuns, writeMarks } from '../markdown/styled.ts';
import type { Span } from '../model/part.ts';

const TAGS: Partial<Record<Span['style'], string>> = { bold: 'strong', italic: 'em', strike: 'del', code: 'code' };
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const QUOTE = 'margin:1em 0;padding-left:1em;border-left:3px solid #ccc';
const CELL = 'padding:4px 10px;border:1px solid #ccc';

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}

function inline(runs: Run[]): string {
  return writeMarks(styledRuns(runs), {
    text: (text) => escapeHtml(text).replaceAll('\n', '<br>\n'),
    span: ({ style, url }, inner) =>
      url ? `<a href="${escapeHtml(url)}">${inner}</a>` : `<${TAGS[style]}>${inner}</${TAGS[style]}>`,
  });
}

function tableOf({ rows, align }: NonNullable<Block['table']>): string {
  const lines = rows.map((row, index) => {
    const tag = index === 0 ? 'th' : 'td';
    const cells = row.map(
      (cell, column) => `<${tag} style="${CELL};text-align:${align[column] ?? 'start'}">${inline(cell)}</${tag}>`,
    );
    return `<tr>${cells.join('')}</tr>\n`;
  });
  return `<table style="border-collapse:collapse">\n${lines.join('')}</table>`;
}

function elementOf({ kind, runs, level, table, item }: Block): string {
  if (table) return tableOf(table);
  if (kind === 'pre') return `<pre style="white-space:pre-wrap"><code>${escapeHtml(textOf(runs))}</code></pre>`;
  if (kind === 'heading') return `<h${level} dir="auto">${inline(runs)}</h${level}>`;
  return item ? inline(runs) : `<p dir="auto">${inline(runs)}</p>`;
}

/** Rebuilds the nesting of lists from each block's depth. */
function withLists(blocks: Block[]): string {
  let html = '';
  const open: { tag: string; depth: number; number: number | undefined }[] = [];
  const closeDeeperThan = (depth: number) => {
    while ((open.at(-1)?.depth ?? 0) > depth) html += `</li></${open.pop()?.tag}>\n`;
  };
  for (const block of blocks) {
    const { depth, item } = block;
    closeDeeperThan(depth);
    if (item) {
      const { number } = item;
      const last = open.at(-1);
      if (last?.depth === depth && last.number === (number === undefined ? undefined : number - 1)) {
        last.number = number;
        html += '</li>\n<li>';
      } else {
        closeDeeperThan(depth - 1);
        const tag = number === undefined ? 'ul' : 'ol';
        open.push({ tag, depth, number });
        html += `<${tag} dir="auto"${(number ?? 1) === 1 ? '' : ` start="${number}"`}>\n<li>`;
      }
    }
    html += elementOf(block) + (item ? '' : '\n');
  }
  closeDeeperThan(0);
  return html;
}

export const dialect: Dialect = {
  links: () => true,
  tables: true,
  unsplit: true,
  write: (blocks) => ({
    text: plainText(blocks),
    markup: groupBy(blocks, ({ quote }) => quote)
      .map(([quote, group]) =>
        quote ? `<blockquote style="${QUOTE}">\n${withLists(group)}</blockquote>\n` : withLists(group),
      )
      .join(''),
  }),
};

// A table as aligned text, for a fixed-width font.
import { plainTextOf, type Run } from './block.ts';

/** A longer cell pushes its own row out of line, rather than widening every row. */
const MAX_COLUMN = 40;

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;

/** Wherever a table is shown as text, its links are followed by their addresses. */
function widthOf(cell: Run[]): number {
  const text = plainTextOf(cell).replace(/[\p{M}\p{Cf}]/gu, '');
  return [...text].length + (text.match(WIDE)?.length ?? 0);
}

export function alignTable(rows: Run[][][], align: (string | null)[]): Run[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries())
      widths[column] = Math.min(MAX_COLUMN, Math.max(widths[column] ?? 1, widthOf(cell)));

  const lines = rows.map((row) =>
    row.flatMap((cell, column) => {
      const room = Math.max(0, (widths[column] ?? 0) - widthOf(cell));
      const before = align[column] === 'right' ? room : align[column] === 'center' ? room >> 1 : 0;
      const after = column < row.length - 1 ? `${' '.repeat(room - before)} | ` : '';
      return [{ text: ' '.repeat(before) }, ...cell, { text: after }];
    }),
  );
  lines.splice(1, 0, [{ text: widths.map((width) => '-'.repeat(width)).join('-|-') }]);
  return lines.flatMap((line, index) => (index > 0 ? [{ text: '\n' }, ...line] : line)).filter(({ text }) => text);
}

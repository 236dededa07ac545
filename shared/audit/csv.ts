import type { ChainRecord } from './chain.ts';
import { ROW_FIELDS } from './records.ts';

/** Where a spreadsheet would start a formula. Some split a line at `;` or a tab, whatever the quotes say. */
const FORMULA = /(^|[;\t\r\n])(?=[ "\u00a0]*[=+\-@＝＋－＠])/g;
/** A spreadsheet would round a Discord id, or drop a zero from a Slack timestamp. */
const NUMBER = /^\d[\d.]*(e\d+)?$/i;

function cellOf(field: string, value: string | number | undefined): string {
  if (value === undefined) return '';
  if (typeof value === 'number') return field === 'revision' ? String(value) : new Date(value).toISOString();
  const text = NUMBER.test(value) ? `'${value}` : value.replace(FORMULA, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** The rows without their seals. The byte order mark makes Excel read UTF-8. */
export async function* csvLines(records: AsyncIterable<ChainRecord>): AsyncGenerator<string> {
  yield `\ufeff${ROW_FIELDS.join(',')}\r\n`;
  for await (const record of records) {
    if (!('seal' in record)) yield `${ROW_FIELDS.map((field) => cellOf(field, record[field])).join(',')}\r\n`;
  }
}

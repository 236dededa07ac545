// A tool call's arguments as a table: one row for each value, with nothing left out.
import { isLosslessNumber, stringifyJson } from './exact-json.ts';

export interface ArgumentRow {
  /** Such as `items[0].sku`. */
  path: string;
  value: string;
  /** The value is a string as it stands. Any other is JSON. */
  isText: boolean;
}

const MOST_ROWS = 200;
const LONGEST_PATH = 300;
/** Shown bare, such a string could be taken for another value. */
const NEEDS_QUOTES = /^$|^\s|\s$|^["[{]|^(true|false|null|-?\d[\d.eE+-]*)$/;

function* rowsAt(path: string, value: unknown): Generator<ArgumentRow> {
  const fields = typeof value === 'object' && !isLosslessNumber(value) ? Object.entries(value ?? {}) : [];
  for (const [key, field] of fields) {
    const name = /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
    yield* rowsAt(Array.isArray(value) ? `${path}[${key}]` : `${path}${path && '.'}${name}`, field);
  }
  if (fields.length > 0 || !path) return;
  const isText = typeof value === 'string' && !NEEDS_QUOTES.test(value);
  yield { path, value: isText ? value : stringifyJson(value), isText };
}

/** Undefined where a table would not help: the arguments have no fields, very many, or very long names. */
export function argumentRows(args: unknown): ArgumentRow[] | undefined {
  const rows: ArgumentRow[] = [];
  for (const row of rowsAt('', args))
    if (rows.push(row) > MOST_ROWS || row.path.length > LONGEST_PATH) return undefined;
  return rows.length > 0 ? rows : undefined;
}

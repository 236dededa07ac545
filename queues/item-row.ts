// How an item lies in Redis. Field names would take half of its room, so each record is a JSON list of its common fields
// in a fixed order. One that is absent, or has its usual value, is null, and nulls at the end are left out. Any other
// fields follow by name, in one object, so a new field needs no entry here. lua/parts/item-row.lua writes these rows.
// Only while it is in a lane is an item stored as it is, as an object.
import type { StoredItem } from '../shared/model/stored-item.ts';
import { parseStored } from './parse-stored.ts';

export interface Field {
  name: string;
  /** Only for a field that is never absent. */
  usual?: string | number;
  /** Of a record, or of each record in a list. */
  layout?: Field[];
  isList?: true;
}

const fields = (...list: (string | Field)[]) => list.map((one) => (typeof one === 'string' ? { name: one } : one));
const record = (name: string, ...list: (string | Field)[]): Field => ({ name, layout: fields(...list) });

const ATTEMPT = [
  'number',
  'revision',
  'part',
  'outcome',
  'startedAt',
  'endedAt',
  record('receipt', 'messageId', 'url'),
];

/** Stored items depend on this order. The id is left out, since it is in the key. */
export const ITEM_LAYOUT = fields(
  ...['personality', 'state', 'round', 'revision', 'order', 'updatedAt', 'partsSent', 'auditIds'],
  record('action', 'bot', 'platform', 'chat', 'name', { name: 'kind', usual: 'post' }),
  record('content', 'hash', { name: 'parts', usual: 1 }),
  record('gate', 'rule', 'route', 'owner', 'reviewer'),
  record('waiting', 'since', 'expiresAt'),
  record('card', 'bot', 'due'),
  record('approval', 'by', 'at', 'hash', 'expiresAt', 'routes'),
  'decidedBy',
  record('delivery', 'claimedAt', 'position', 'claim', 'redelivery'),
  { ...record('attempts', ...ATTEMPT), isList: true },
);

function recordOf(row: unknown[], layout: Field[]): object {
  const found: Record<string, unknown> = {};
  layout.forEach(({ name, usual, layout: inner, isList }, index) => {
    const value = row[index] ?? usual;
    if (value === undefined) return;
    if (!inner) found[name] = value;
    // Lua writes an empty list as `{}`.
    else if (isList) found[name] = Object.values(value).map((one) => recordOf(one, inner));
    else found[name] = recordOf(value as unknown[], inner);
  });
  return Object.assign(found, row[layout.length]);
}

export function decodeItem(id: string, json: string | null): StoredItem | undefined {
  return parseStored(json, (stored: object) => {
    const item = Object.assign(Array.isArray(stored) ? recordOf(stored, ITEM_LAYOUT) : stored, { id }) as StoredItem;
    return item.content && item;
  });
}

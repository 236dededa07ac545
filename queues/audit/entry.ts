// How a row lies in the audit stream: its code, its state, and the rest as one JSON list. A stream field for each would
// cost more to write and to seal than the transition that the row records.
import type { ChainRow } from '../../shared/audit/chain.ts';

/** The order of that list. What is absent is '', or left out at the end. */
export const AUDIT_FIELDS = [
  ...['at', 'cause', 'decidedBy', 'role', 'itemId', 'personalityId', 'botKey', 'platform', 'chatId', 'threadId'],
  ...['revision', 'contentHash', 'eventId', 'destinationClass', 'dataClass', 'routeVersion', 'rule', 'expiresAt'],
  ...['owner', 'receipt', 'via', 'uncertainty'],
] as (keyof ChainRow)[];

/** An entry of a stream, as Redis returns it. */
export type AuditEntry = [id: string, fields: string[]];

export function encodeEntry(row: ChainRow): string[] {
  return [
    'code',
    row.code,
    'state',
    row.state ?? '',
    'rest',
    JSON.stringify(AUDIT_FIELDS.map((field) => row[field] ?? '')),
  ];
}

function listIn(json = ''): unknown[] {
  try {
    return JSON.parse(json) ?? [];
  } catch {
    // An entry that someone has overwritten is for `audit verify` to name. It must not stop the sealing.
    return [];
  }
}

export function decodeEntry([id, [, code, , state, , rest]]: AuditEntry): ChainRow {
  const row: Record<string, unknown> = { id, at: 0, code, cause: '' };
  const values = listIn(rest);
  AUDIT_FIELDS.forEach((field, index) => {
    if (values[index]) row[field] = values[index];
  });
  if (state) row.state = state;
  if (row.itemId) row.operation = row.platform === 'tool' ? 'call-tool' : 'deliver-draft';
  return row as ChainRow;
}

export function compareIds(a: string, b: string): number {
  const [[aMs = 0, aCount = 0], [bMs = 0, bCount = 0]] = [a.split('-').map(Number), b.split('-').map(Number)];
  return aMs - bMs || aCount - bCount;
}

import { badCursor } from '../../shared/api/pages.ts';
import { AUDIT_CODES } from '../../shared/audit/codes.ts';
import type { AuditRow } from '../../shared/audit/row.ts';
import { flatten } from '../../shared/model/flat-item.ts';
import { maySeeRow } from '../../shared/principal.ts';
import { readItems } from '../items.ts';
import type { Handler } from '../outbox.ts';
import type { Store } from '../store.ts';
import { type AuditEntry, decodeEntry } from './entry.ts';

const DEFAULT_PAGE = 50;
const BATCH = 250;
/** A filtered page stops after this many rows and hands back a cursor. */
const MAX_SCANNED = 5000;

export function decodeRow(entry: AuditEntry): AuditRow {
  const row = decodeEntry(entry);
  return Object.assign(row, AUDIT_CODES[row.code]);
}

/** A row never changes, and `delivery.sent` has the receipt. An approval is shown with the one that it led to. */
async function withReceipts(store: Store, rows: AuditRow[]): Promise<AuditRow[]> {
  const approvals = rows.filter((row) => row.category === 'audit.approval' && row.itemId && row.expiresAt);
  const items = await readItems(
    store,
    approvals.map((row) => row.itemId as string),
  );
  for (const [index, row] of approvals.entries()) {
    const item = items[index];
    const { receipt, approvedAt } = item ? flatten(item) : {};
    if (receipt && approvedAt === row.at) row.receipt = receipt.messageId;
  }
  return rows;
}

export async function readAuditRows(store: Store, ids: string[]): Promise<AuditRow[]> {
  const entries = await store.read((redis) => Promise.all(ids.map((id) => redis.xrange(store.key('audit'), id, id))));
  return withReceipts(store, entries.flat().map(decodeRow));
}

const page: Handler<'audit'> = async ({ store, principal }, { category = '', since = 0, cursor, ...input }) => {
  if (cursor && !/^\d{1,16}-\d{1,16}$/.test(cursor)) throw badCursor();
  const limit = input.limit ?? DEFAULT_PAGE;
  const rows: AuditRow[] = [];
  let last = cursor;
  for (let scanned = 0, count = limit + 1; scanned < MAX_SCANNED; scanned += count, count = BATCH) {
    const entries = await store.read((redis) =>
      redis.xrevrange(store.key('audit'), last ?? '+', '-', 'COUNT', count + 1),
    );
    for (const entry of entries.filter(([id]) => id !== last)) {
      const row = decodeRow(entry);
      if (row.at < since) return { rows, nextCursor: null };
      if (rows.length === limit) return { rows, nextCursor: last ?? null };
      if (`${row.category} ${row.code}`.includes(category) && maySeeRow(principal, row)) rows.push(row);
      last = row.id;
    }
    if (entries.length <= count) return { rows, nextCursor: null };
  }
  return { rows, nextCursor: last ?? null };
};

export const audit: Handler<'audit'> = async (request, input) => {
  const { rows, nextCursor } = await page(request, input);
  return { rows: await withReceipts(request.store, rows), nextCursor };
};

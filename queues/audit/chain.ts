// Reads the log oldest first, with its seals. The first page fixes where both streams end, so that a busy store is
// read as it stood at one moment.

import { badCursor } from '../../shared/api/pages.ts';
import type { ChainRecord } from '../../shared/audit/chain.ts';
import { maySeeRow } from '../../shared/principal.ts';
import type { Request } from '../outbox.ts';
import type { Store } from '../store.ts';
import { compareIds, decodeEntry } from './entry.ts';
import { entriesAfter } from './read.ts';
import { decodeSeal, lastEntry } from './seal.ts';

const PAGE = 500;
const START = '0-0';

async function boundsOf(store: Store, cursor: string | undefined): Promise<string[]> {
  if (cursor === undefined) {
    // Seals first: a seal read later could cover rows past the end.
    const [seal, row] = [await lastEntry(store, 'audit-seals'), await lastEntry(store, 'audit')];
    return [START, row?.[0] ?? START, seal?.[0] ?? START];
  }
  if (/^\d{1,16}-\d{1,16}(\.\d{1,16}-\d{1,16}){2}$/.test(cursor)) return cursor.split('.');
  throw badCursor();
}

export async function auditChain(
  { store, principal }: Request,
  { cursor }: { cursor?: string | undefined },
): Promise<{ records: ChainRecord[]; nextCursor: string | null }> {
  const [after = START, lastRow = START, lastSeal = START] = await boundsOf(store, cursor);
  const [read, seals] = await Promise.all([
    entriesAfter(store, after, PAGE),
    store.read((redis) => redis.xrange(store.key('audit-seals'), `(${after}`, lastSeal, 'COUNT', PAGE)),
  ]);
  const rows = read.filter(([id]) => compareIds(id, lastRow) <= 0);
  const [until] = [rows, seals].flatMap((entries) => entries[PAGE - 1]?.[0] ?? []).sort(compareIds);

  const visibleRows = rows.map(decodeEntry).filter((row) => maySeeRow(principal, row));
  // A seal tells of every personality's rows.
  const visibleSeals = principal.personalities ? [] : seals.map(decodeSeal);
  const records = [...visibleRows, ...visibleSeals]
    .filter(({ id }) => !until || compareIds(id, until) <= 0)
    .sort((a, b) => compareIds(a.id, b.id))
    .map((record) => ('marks' in record ? { seal: record } : record));
  return { records, nextCursor: until ? [until, lastRow, lastSeal].join('.') : null };
}

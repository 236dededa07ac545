// The audit log is the notifier's queue. Each contact has a cursor into it, so a transition does nothing extra for a
// notice, and a contact that cannot be reached holds up only itself.
import type { AuditCode } from '../shared/audit/codes.ts';
import type { AuditRow } from '../shared/audit/row.ts';
import { compareIds } from './audit/entry.ts';
import { decodeRow } from './audit/log.ts';
import { entriesAfter } from './audit/read.ts';
import type { Store } from './store.ts';

/** Small enough that a page never keeps Redis from a post for long. */
const PAGE_ROWS = 200;

export interface NoticeCursor {
  /** The last audit row that is dealt with for this contact. */
  cursor: string;
  /** When the contact was first seen. Older rows are history, even if a restore appends them later. */
  since: number;
}

/** Reads the contact's cursor, after moving it if it still stands at `from`. A new contact's starts at the log's end. */
export function syncCursor(
  store: Store,
  contact: string,
  move?: { from: string | undefined; to: string | undefined },
): Promise<NoticeCursor> {
  return store.run('notice-cursor', { contact, ...move });
}

/** The ways in of people who have yet to be told that a hold waits for them, each with a stamp of its latest hold. */
export async function readAsked(store: Store): Promise<[way: string, stamp: string][]> {
  return Object.entries(await store.read((redis) => redis.hgetall(store.key('asked'))));
}

export async function clearAsked(store: Store, way: string, stamp: string): Promise<void> {
  await store.run('notice-asked', { way, stamp });
}

/** The rows with these codes, in one page of the log. Those that a restore put back are history, and are passed over. */
export async function readRowsAfter(
  store: Store,
  after: string,
  codes: readonly AuditCode[],
): Promise<{ rows: AuditRow[]; last: string; more: boolean }> {
  const entries = await entriesAfter(store, after, PAGE_ROWS);
  const last = entries.at(-1)?.[0];
  if (!last) return { rows: [], last: after, more: false };
  const restoredTo = (await store.read((redis) => redis.get(store.key('audit-restored-to')))) ?? '0-0';
  const wanted = entries.filter(
    ([id, [, code]]) => codes.includes(code as AuditCode) && compareIds(id, restoredTo) > 0,
  );
  return {
    rows: wanted.map(decodeRow),
    last: compareIds(restoredTo, last) > 0 ? restoredTo : last,
    more: entries.length === PAGE_ROWS,
  };
}

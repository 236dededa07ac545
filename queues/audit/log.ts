import { badCursor } from '../../shared/api/pages.ts';
import type { Input } from '../../shared/api/schemas.ts';
import { AUDIT_CODES } from '../../shared/audit/codes.ts';
import type { AuditRow } from '../../shared/audit/row.ts';
import { MINUTE } from '../../shared/limits.ts';
import { flatten } from '../../shared/model/flat-item.ts';
import type { StoredItem } from '../../shared/model/stored-item.ts';
import { canonicalTarget } from '../../shared/model/target.ts';
import { maySeeRow } from '../../shared/principal.ts';
import { holdsWords, wordsOf } from '../../shared/text/search.ts';
import { inBatches } from '../archive/batches.ts';
import { spellingsOf } from '../chats.ts';
import { findRevisions, readItems } from '../items.ts';
import { isNamed, searchedText, TEXTS_PER_READ } from '../listing.ts';
import type { Handler } from '../outbox.ts';
import type { Store } from '../store.ts';
import { type AuditEntry, decodeEntry } from './entry.ts';
import { entriesAt, entriesBefore } from './read.ts';

const DEFAULT_PAGE = 50;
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

/** An item that was restored without its log has ids that this store may have given to other rows. */
export async function readItemRows(store: Store, { id, auditIds = [] }: StoredItem): Promise<AuditRow[]> {
  const rows = (await entriesAt(store, auditIds)).map(decodeRow).filter(({ itemId }) => itemId === id);
  return withReceipts(store, rows);
}

function matches(
  row: AuditRow,
  { category = '', until, decidedBy, state }: Input<'audit'>,
  spellings: string[],
): boolean {
  const { platform, chatId } = row;
  const isItsChat = (asked: string) =>
    canonicalTarget(asked.includes(':') ? asked : `${platform}:${asked}`) === canonicalTarget(`${platform}:${chatId}`);
  return (
    `${row.category} ${row.code}`.includes(category) &&
    (until === undefined || row.at < until) &&
    (spellings.length === 0 || spellings.some(isItsChat)) &&
    (!decidedBy || [row.decidedBy, row.via].some((name) => name && isNamed(name, decidedBy))) &&
    (!state || row.state === state)
  );
}

/** A row holds no draft text, so words are also looked for in the revision that it is about. */
async function withWords(store: Store, rows: AuditRow[], words: string[]): Promise<AuditRow[]> {
  if (words.length === 0) return rows;
  const found: AuditRow[] = [];
  for await (const batch of inBatches(rows, TEXTS_PER_READ)) {
    const refs = batch.map(({ itemId = '', revision = 0 }) => ({ id: itemId, revision }));
    const revisions = await findRevisions(store, refs);
    found.push(...batch.filter(({ cause }, nth) => holdsWords(`${cause}\n${searchedText(revisions[nth])}`, words)));
  }
  return found;
}

const page: Handler<'audit'> = async ({ store, config, principal }, input) => {
  const { since = 0, cursor, limit = DEFAULT_PAGE } = input;
  if (cursor && !/^\d{1,16}-\d{1,16}$/.test(cursor)) throw badCursor();
  const words = wordsOf(input.q ?? '');
  const spellings = await spellingsOf({ store, config }, input.target);
  const rows: AuditRow[] = [];
  // An entry's id begins with the time at which it was written, which is just after the row's own.
  const newest = `${input.until === undefined ? Number.MAX_SAFE_INTEGER : input.until + MINUTE}-0`;
  let scanned = 0;
  for await (const entries of entriesBefore(store, cursor || newest, limit + 1)) {
    const read = entries.map(decodeRow);
    const candidates = read.filter(
      (row) => row.at >= since && maySeeRow(principal, row) && matches(row, input, spellings),
    );
    rows.push(...(await withWords(store, candidates, words)));
    if (rows.length > limit) return { rows: rows.slice(0, limit), nextCursor: rows[limit - 1]?.id ?? null };
    if (read.some(({ at }) => at < since)) break;
    scanned += read.length;
    if (scanned >= MAX_SCANNED) return { rows, nextCursor: read.at(-1)?.id ?? null };
  }
  return { rows, nextCursor: null };
};

export const audit: Handler<'audit'> = async (request, input) => {
  const { rows, nextCursor } = await page(request, input);
  return { rows: await withReceipts(request.store, rows), nextCursor };
};

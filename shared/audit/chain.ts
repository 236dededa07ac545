// The hash chain over the audit log. Each row moves the head on, so the head depends on the rows alone and not on how
// they were batched. Only a batch's last head is stored, beside a short mark of each row that says where a fault is.

import { pagesOf } from '../api/pages.ts';
import { sha256 } from '../content-hash.ts';
import type { AuditRow } from './row.ts';

export const EMPTY_HEAD = '0'.repeat(64);
export const MARK_LENGTH = 8;
export const ROWS_PER_SEAL = 500;

/** A category and a severity are how this build files a code. They are no part of the record. */
export type ChainRow = Omit<AuditRow, 'category' | 'severity'>;

export interface Seal {
  /** The id of the last row that it covers. */
  id: string;
  /** How many rows the log held by then. */
  rows: number;
  head: string;
  marks: string;
}

/** The log in order: each seal follows its rows. */
export type ChainRecord = ChainRow | { seal: Seal };

export interface End {
  rows: number;
  sealed: number;
  /** The chain carried on over the unsealed rows too. */
  digest: string;
  /** The export holds only some personalities' rows, and so no seals. */
  partial?: boolean | undefined;
}

/** A row is flat, so naming its keys in order gives `sortedJson` at a fraction of the cost. */
export function rowDigest(row: object): string {
  return sha256(JSON.stringify(row, Object.keys(row).sort()));
}

export function nextHead(head: string, digest: string): string {
  return sha256(head + digest);
}

export function sealOf(previous: Pick<Seal, 'rows' | 'head'>, rows: ChainRow[]): Seal {
  const digests = rows.map(rowDigest);
  return {
    id: rows.at(-1)?.id ?? '',
    rows: previous.rows + rows.length,
    head: digests.reduce(nextHead, previous.head),
    marks: digests.map((digest) => digest.slice(0, MARK_LENGTH)).join(''),
  };
}

/** Passes the log through, and closes it with the record by which a cut file is noticed. */
export async function* withEnd(
  records: AsyncIterable<ChainRecord>,
  partial?: true,
): AsyncGenerator<ChainRecord | { end: End }> {
  const end = { rows: 0, sealed: 0, digest: EMPTY_HEAD, partial };
  for await (const record of records) {
    yield record;
    if ('seal' in record) end.sealed = end.rows;
    else [end.rows, end.digest] = [end.rows + 1, nextHead(end.digest, rowDigest(record))];
  }
  yield { end };
}

interface Page {
  records: ChainRecord[];
  nextCursor: string | null;
}

export async function* wholeChain(readPage: (input: { cursor?: string }) => Promise<Page>) {
  for await (const { records } of pagesOf((cursor) => readPage({ cursor }))) yield* records;
}

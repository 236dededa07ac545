import { type ChainRecord, ROWS_PER_SEAL } from '../../shared/audit/chain.ts';
import { encodeEntry } from '../audit/entry.ts';
import type { Store } from '../store.ts';

export interface AuditRestored {
  added: number;
  /** The store has a log of its own, which the backup's cannot be joined to. */
  foreign: boolean;
}

/** A batch ends at a seal where it can, so that rows are not parted from theirs. */
async function* linkedBatches(records: AsyncIterable<ChainRecord>): AsyncGenerator<object[]> {
  let batch: object[] = [];
  let after: string | undefined;
  let onto: string | undefined;
  for await (const record of records) {
    if ('seal' in record) {
      batch.push({ seal: record.seal, onto });
      onto = record.seal.head;
    } else {
      batch.push({ id: record.id, after, fields: encodeEntry(record) });
      after = record.id;
    }
    if (batch.length < ('seal' in record ? 0.5 : 2) * ROWS_PER_SEAL) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Seals are copied and not made anew, so a log that was tampered with before the backup still fails to verify. */
export async function restoreAudit(store: Store, chain: AsyncIterable<ChainRecord>): Promise<AuditRestored> {
  let added = 0;
  for await (const records of linkedBatches(chain)) {
    const result = await store.commit<{ added: number; foreign?: true }>('archive/restore-audit', { records });
    added += result.added;
    if (result.foreign) return { added, foreign: true };
  }
  return { added, foreign: false };
}

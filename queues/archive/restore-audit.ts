import { type ChainRecord, ROWS_PER_SEAL, type Seal } from '../../shared/audit/chain.ts';
import { encodeEntry } from '../audit/entry.ts';
import { entriesAt } from '../audit/read.ts';
import type { Store } from '../store.ts';

export interface AuditRestored {
  added: number;
  /** The store has a log of its own, which the backup's cannot be joined to. */
  foreign: boolean;
}

/** A row or a seal, with the one that it follows. */
type Linked = { id: string; after: string | undefined; fields: string[] } | { seal: Seal; onto: string | undefined };

/** A batch ends at a seal where it can, so that rows are not parted from theirs. */
async function* linkedBatches(records: AsyncIterable<ChainRecord>): AsyncGenerator<Linked[]> {
  let batch: Linked[] = [];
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

async function withoutStoredRows(store: Store, batch: Linked[]): Promise<Linked[]> {
  const ids = batch.flatMap((record) => ('id' in record ? record.id : []));
  const stored = new Set((await entriesAt(store, ids)).map(([id]) => id));
  return batch.filter((record) => !('id' in record && stored.has(record.id)));
}

/** Seals are copied and not made anew, so a log that was tampered with before the backup still fails to verify. */
export async function restoreAudit(store: Store, chain: AsyncIterable<ChainRecord>): Promise<AuditRestored> {
  let added = 0;
  for await (const batch of linkedBatches(chain)) {
    // Once a row has been added, all that follow it are new.
    const records = added > 0 ? batch : await withoutStoredRows(store, batch);
    const result = await store.commit<{ added: number; foreign?: true }>('archive/restore-audit', { records });
    added += result.added;
    if (result.foreign) return { added, foreign: true };
  }
  return { added, foreign: false };
}

// Redis's Lua has no SHA-256, so transitions append plain rows and the reconciler seals them afterwards.
import { EMPTY_HEAD, ROWS_PER_SEAL, type Seal, sealOf } from '../../shared/audit/chain.ts';
import type { Store } from '../store.ts';
import { packRows } from './blocks.ts';
import { type AuditEntry, decodeEntry } from './entry.ts';

/** After a long backlog, expiry and the ledger get their turn between rounds of this many seals. */
const MAX_SEALS = 100;

export function decodeSeal([id, [, rows, , head = '', , marks = '']]: AuditEntry): Seal {
  return { id, rows: Number(rows), head, marks };
}

export async function lastEntry(store: Store, stream: 'audit' | 'audit-seals'): Promise<AuditEntry | undefined> {
  return (await store.read((redis) => redis.xrevrange(store.key(stream), '+', '-', 'COUNT', 1)))[0];
}

/** Any number of hosts may run this at once: a seal is added only onto the head that it was worked out from. */
export async function sealAudit(store: Store): Promise<void> {
  const entry = await lastEntry(store, 'audit-seals');
  let last = entry ? decodeSeal(entry) : { id: '0-0', rows: 0, head: EMPTY_HEAD };
  for (let count = 0; count < MAX_SEALS; count++) {
    const from = `(${last.id}`;
    const entries = await store.read((redis) => redis.xrange(store.key('audit'), from, '+', 'COUNT', ROWS_PER_SEAL));
    if (entries.length === 0) break;
    const seal = sealOf(last, entries.map(decodeEntry));
    const { added } = await store.run<{ added: boolean }>('seal', {
      seal,
      onto: last.rows > 0 ? last.head : undefined,
    });
    if (!added) return;
    last = seal;
    if (entries.length < ROWS_PER_SEAL) break;
  }
  await packRows(store, last.id);
}

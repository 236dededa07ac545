// The audit log is kept for good, so its sealed rows are moved, unchanged, from the stream `audit` into compressed blocks
// in `audit-blocks`. A block has the id of its last row. The newest row always stays in the stream.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Store } from '../store.ts';
import type { AuditEntry } from './entry.ts';

export const ROWS_PER_BLOCK = 256;
/** After a long backlog, expiry and the ledger get their turn between rounds of this many blocks. */
const MAX_BLOCKS = 200;

interface Block {
  id: string;
  entries: AuditEntry[];
}

function unpack(packed: Buffer | undefined): AuditEntry[] {
  try {
    return JSON.parse(inflateRawSync(packed ?? '').toString());
  } catch {
    // `audit verify` names the rows of a damaged block as missing. The rest of the log must stay readable.
    return [];
  }
}

/** The first block at or beyond a bound, such as `123-0` or `(123-0`, going forwards or backwards. */
export async function readBlock(
  store: Store,
  going: 'forwards' | 'backwards',
  bound: string,
): Promise<Block | undefined> {
  const key = store.key('audit-blocks');
  const [block] = await store.read((redis) =>
    going === 'forwards'
      ? redis.xrangeBuffer(key, bound, '+', 'COUNT', 1)
      : redis.xrevrangeBuffer(key, bound, '-', 'COUNT', 1),
  );
  return block && { id: block[0].toString(), entries: unpack(block[1][1]) };
}

/** Packs the rows up to `sealedTo`, in whole blocks. Any number of hosts may run this at once. */
export async function packRows(store: Store, sealedTo: string): Promise<void> {
  const key = store.key('audit');
  const open = await store.read((redis) => redis.xlen(key));
  for (let blocks = Math.min(Math.floor((open - 1) / ROWS_PER_BLOCK), MAX_BLOCKS); blocks > 0; blocks--) {
    const entries = await store.read((redis) => redis.xrange(key, '-', sealedTo, 'COUNT', ROWS_PER_BLOCK + 1));
    const [kept] = entries.splice(ROWS_PER_BLOCK);
    if (!kept) return;
    const ids = { first: entries[0]?.[0], last: entries.at(-1)?.[0], kept: kept[0] };
    await store.run('pack-audit', ids, deflateRawSync(JSON.stringify(entries)));
  }
}

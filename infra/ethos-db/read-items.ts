import type { Database } from 'node-sqlite3-wasm';
import type { Incoming, Problem } from '../../queues/archive/restore-items.ts';
import { ITEM_COLUMNS, incomingOf } from './rows.ts';

/** Read as text, a draft would end at its first NUL. */
const REVISIONS = `SELECT revision, CAST(text AS BLOB) AS text, content_hash AS contentHash, author, created_at AS createdAt
  FROM outbox_revisions WHERE item_id = ? ORDER BY revision`;

const STRAY_REVISIONS = `SELECT item_id AS id, r.revision FROM outbox_revisions r LEFT JOIN outbox_items i ON i.id = item_id
  WHERE i.id IS NULL OR r.revision NOT BETWEEN 1 AND i.revision`;

export function countEthosItems(database: Database): number {
  return Number(database.get('SELECT count(*) AS count FROM outbox_items')?.count);
}

/** Every item, one at a time. A row that cannot be one goes to `leftOut`. */
export function* ethosItems(database: Database, leftOut: (problem: Problem) => void): Generator<Incoming> {
  const items = database.prepare(`SELECT ${ITEM_COLUMNS} FROM outbox_items`);
  const revisionsOf = database.prepare(REVISIONS);
  try {
    for (const columns of items.iterate()) {
      const id = String(columns.id);
      const revisions = revisionsOf.all([id]).map(({ revision, text, contentHash, author, createdAt }) => ({
        revision: Number(revision),
        source: { text: Buffer.from(text as Uint8Array).toString() },
        hash: String(contentHash),
        author: String(author),
        createdAt: Number(createdAt),
      }));
      const incoming = incomingOf(columns, revisions);
      if (typeof incoming === 'string') leftOut({ id, problem: incoming });
      else yield incoming;
    }
  } finally {
    items.finalize();
    revisionsOf.finalize();
  }
  for (const { id, revision } of database.all(STRAY_REVISIONS)) {
    leftOut({ id: String(id), problem: `revision ${revision} belongs to no item, or is past its item's current one` });
  }
}

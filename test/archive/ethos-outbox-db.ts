// Builds an outbox.db as Ethos lays it out.
import { copyFileSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { contentHash } from '../../shared/content-hash.ts';
import { CHAT } from '../support/world.ts';

const SCHEMA = `
  PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA user_version = 1;
  CREATE TABLE outbox_items (
    id TEXT PRIMARY KEY, personality_id TEXT NOT NULL, bot_key TEXT NOT NULL, platform TEXT NOT NULL,
    chat_id TEXT NOT NULL, thread_id TEXT, revision INTEGER NOT NULL, content_hash TEXT NOT NULL, state TEXT NOT NULL,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, approver_personality TEXT, review_verdict TEXT,
    review_reasons TEXT, review_revision INTEGER, reviewed_at INTEGER, approved_by TEXT, approved_at INTEGER,
    approved_revision INTEGER, claimed_at INTEGER, sent_at INTEGER, obligation_id TEXT, failure_reason TEXT,
    rejection_reason TEXT, origin_session_key TEXT) STRICT;
  CREATE TABLE outbox_revisions (
    item_id TEXT NOT NULL, revision INTEGER NOT NULL, text TEXT NOT NULL, content_hash TEXT NOT NULL,
    author TEXT NOT NULL, created_at INTEGER NOT NULL, PRIMARY KEY (item_id, revision)) STRICT;
  PRAGMA wal_checkpoint(TRUNCATE);`;

export const DRAFTED = Date.UTC(2025, 0, 1);

/** An item's columns in camel case, with `texts` for its revisions. */
export function ethosItem(n, state, { texts = [`post ${n}`], ...columns } = {}) {
  const envelope = { personalityId: 'writer', botKey: 'tg', platform: 'telegram', chatId: CHAT, ...columns };
  const id = `obx_${n.toString(16).padStart(16, '0')}`;
  const revisions = texts.map((text, index) => ({
    itemId: id,
    revision: index + 1,
    text,
    contentHash: contentHash(envelope, text),
    author: index === 0 ? 'agent' : 'cli:ops',
    createdAt: DRAFTED + index,
  }));
  const current = { revision: texts.length, contentHash: revisions.at(-1).contentHash };
  return { item: { id, state, createdAt: DRAFTED + n, updatedAt: DRAFTED + 1000, ...current, ...envelope }, revisions };
}

function insert(database, table, row) {
  const columns = Object.keys(row).map((field) => field.replace(/[A-Z]/g, '_$&'));
  // Bound as text, a value would end at its first NUL.
  const places = Object.values(row).map((value) => (typeof value === 'string' ? 'CAST(? AS TEXT)' : '?'));
  const values = Object.values(row).map((value) => (typeof value === 'string' ? Buffer.from(value) : value));
  database.run(`INSERT INTO ${table} (${columns}) VALUES (${places})`, values);
}

/** The files as a killed Ethos leaves them: every row is still in the -wal file. */
export function ethosOutbox(world, records, sql = '') {
  const folder = mkdtempSync(join(world.stateDir, 'ethos-'));
  const [open, file] = [join(mkdtempSync(join(world.stateDir, 'open-')), 'outbox.db'), join(folder, 'outbox.db')];
  const database = new sqlite.Database(open);
  database.exec(SCHEMA);
  for (const { item, revisions } of records) {
    insert(database, 'outbox_items', item);
    for (const revision of revisions) insert(database, 'outbox_revisions', revision);
  }
  database.exec(sql);
  for (const suffix of ['', '-wal']) copyFileSync(open + suffix, file + suffix);
  database.close();
  return file;
}

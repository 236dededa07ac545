// Opening a database in WAL mode writes to it, so SQLite only ever sees a private copy.
import { chmod, copyFile, mkdtemp, realpath, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sqlite, { type Database } from 'node-sqlite3-wasm';
import { OutboxError } from '../../shared/errors.ts';

const USER_VERSION = 1;

function unlessAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function copyWithWal(source: string, copy: string): Promise<void> {
  const suffixes = ['', '-wal'];
  const versions = async () => {
    const files = await Promise.all(suffixes.map((suffix) => stat(source + suffix).catch(unlessAbsent)));
    return files.map((file) => `${file?.size} ${file?.mtimeMs}`).join();
  };
  const before = await versions();
  for (const suffix of suffixes) {
    await copyFile(source + suffix, copy + suffix).then(() => chmod(copy + suffix, 0o600), unlessAbsent);
  }
  if ((await versions()) !== before) {
    throw new OutboxError(
      'CONFLICT',
      `${source} is being written to. Stop Ethos, then import it. Nothing was changed.`,
    );
  }
}

function problemWith(database: Database): string | undefined {
  // WASM has no shared memory for a WAL's index. With an exclusive lock SQLite keeps it on the heap.
  database.exec('PRAGMA locking_mode = EXCLUSIVE');
  const tables = database.all("SELECT name FROM sqlite_schema WHERE name IN ('outbox_items', 'outbox_revisions')");
  if (tables.length < 2)
    return "is not an Ethos outbox. Give outbox.db from Ethos's state directory, with its -wal file beside it";
  const version = Number(database.get('PRAGMA user_version')?.user_version);
  if (version > USER_VERSION)
    return `is version ${version}, and this build reads up to ${USER_VERSION}. Upgrade ethos-outbox`;
  const check = database.get('PRAGMA quick_check(1)')?.quick_check;
  return check === 'ok' ? undefined : `is damaged (${check}). Copy it again with Ethos stopped`;
}

export async function withEthosCopy<Result>(file: string, use: (database: Database) => Promise<Result>) {
  const folder = await mkdtemp(join(tmpdir(), 'ethos-import-'));
  let database: Database | undefined;
  try {
    await copyWithWal(await realpath(file), join(folder, 'outbox.db'));
    database = new sqlite.Database(join(folder, 'outbox.db'), { fileMustExist: true });
    const problem = problemWith(database);
    if (problem) throw new OutboxError('INVALID_INPUT', `${file} ${problem}. Nothing was changed.`);
    return await use(database);
  } catch (error) {
    if (!(error instanceof sqlite.SQLite3Error)) throw error;
    throw new OutboxError(
      'INVALID_INPUT',
      `${file} cannot be read (${error.message}). Copy it again with Ethos stopped.`,
    );
  } finally {
    database?.close();
    await rm(folder, { recursive: true, force: true });
  }
}

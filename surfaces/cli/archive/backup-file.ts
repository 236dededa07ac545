// A backup is a header, the store's records, the audit log as `audit export` writes it, and a checksum of all that.
import { createHash } from 'node:crypto';
import type { StoreRecord } from '../../../queues/archive/records.ts';
import { STORE_FORMAT } from '../../../queues/format.ts';
import type { ChainRecord, End } from '../../../shared/audit/chain.ts';
import { sortedJson } from '../../../shared/content-hash.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { readLines } from './files.ts';

interface Header {
  backup: { format: number; at: number };
}

export type BackupRecord = Header | StoreRecord | ChainRecord | { end: End } | { checksum: string };

export function isBackup(opening: string): boolean {
  return /^\{\s*"backup"/.test(opening);
}

/** True of a backup's lines that are not the audit log's. */
export function isOutsideAuditLog(record: object): boolean {
  return ['backup', 'entry', 'guard', 'item', 'file', 'piece', 'checksum'].some((key) => key in record);
}

export async function* withHeaderAndChecksum(
  at: number,
  ...sections: AsyncIterable<BackupRecord>[]
): AsyncGenerator<BackupRecord> {
  const hash = createHash('sha256');
  for (const section of [[{ backup: { format: STORE_FORMAT, at } }], ...sections]) {
    for await (const record of section) {
      hash.update(sortedJson(record));
      yield record;
    }
  }
  yield { checksum: hash.digest('hex') };
}

/** Reads the whole file, so that nothing is restored from one that is cut or damaged. */
export async function checkBackup(file: string, step: () => void) {
  const refusal = (problem: string) => new OutboxError('INVALID_INPUT', `${file} ${problem} Nothing was changed.`);
  const hash = createHash('sha256');
  const found = { at: 0, format: STORE_FORMAT, items: 0, logRecords: 0 };
  let checksum: string | undefined;
  for await (const { line, record: parsed } of readLines(file)) {
    const record = parsed as BackupRecord | undefined;
    if (checksum !== undefined)
      throw refusal(`goes on after its last record, at line ${line}. Give one backup at a time.`);
    if (!record) throw refusal(`is cut short or damaged at line ${line}. Copy it again, or use another backup.`);
    step();
    if ('checksum' in record) checksum = record.checksum;
    else hash.update(sortedJson(record));
    if ('item' in record) found.items++;
    if (!isOutsideAuditLog(record)) found.logRecords++;
    if (!('backup' in record)) continue;
    [found.at, found.format] = [record.backup?.at, record.backup?.format];
    if (record.backup?.format > STORE_FORMAT) throw refusal('was written by a newer build. Upgrade ethos-outbox.');
  }
  if (checksum === undefined)
    throw refusal('is cut short: its last record is missing. Copy it again, or use another backup.');
  if (checksum !== hash.digest('hex')) {
    throw refusal('does not match its checksum: it was changed after it was written. Use an untouched copy.');
  }
  return found;
}

/** What `pick` finds in a checked backup, up to the first record that `isPast` holds of. */
export async function* sectionOf<Picked>(
  file: string,
  pick: (record: BackupRecord) => Picked | false,
  isPast: (record: BackupRecord) => boolean,
): AsyncGenerator<Picked> {
  for await (const { record } of readLines(file)) {
    if (isPast(record as BackupRecord)) return;
    const picked = pick(record as BackupRecord);
    if (picked) yield picked;
  }
}

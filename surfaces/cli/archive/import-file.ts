import { restoreFiles } from '../../../queues/archive/files.ts';
import { restoreAudit } from '../../../queues/archive/restore-audit.ts';
import { restoreEntries, restoreGuards } from '../../../queues/archive/restore-entries.ts';
import { type Problem, restoreItems } from '../../../queues/archive/restore-items.ts';
import { type OldRecord, upgradeEntry, upgradeRecord } from '../../../queues/migrations/format-1/records.ts';
import type { Request } from '../../../queues/outbox.ts';
import { hasCode, OutboxError } from '../../../shared/errors.ts';
import { type Result, shownTime } from '../output.ts';
import { counted, type Progress } from '../progress.ts';
import { type BackupRecord, checkBackup, isBackup, isOutsideAuditLog, sectionOf } from './backup-file.ts';
import { openingOf } from './files.ts';
import { backupReport, ethosReport } from './import-report.ts';

async function importEthos(request: Request, file: string, progress: Progress): Promise<Result> {
  const { withEthosCopy } = await import('../../../infra/ethos-db/open-copy.ts');
  const { countEthosItems, ethosItems } = await import('../../../infra/ethos-db/read-items.ts');
  return withEthosCopy(file, async (database) => {
    const leftOut: Problem[] = [];
    const incoming = ethosItems(database, (problem) => leftOut.push(problem));
    const step = progress('Importing', countEthosItems(database));
    return ethosReport(await restoreItems(request, counted(incoming, step), 'imported from Ethos'), leftOut);
  });
}

/** The log goes in first, since every later step adds rows to it. Pauses, repeat guards and files go in before the items. */
async function restoreBackup(request: Request, file: string, withAccess: boolean, progress: Progress): Promise<Result> {
  const found = await checkBackup(file, progress('Checking the file, line'));
  const isOld = found.format === 1;
  const isInLog = (record: BackupRecord) => !isOutsideAuditLog(record);
  const isPastItems = (record: BackupRecord) => 'file' in record || isInLog(record);
  const isPastGuards = (record: BackupRecord) => 'item' in record || isPastItems(record);

  const log = sectionOf(
    file,
    (record) => ('id' in record || 'seal' in record) && record,
    (record) => 'end' in record,
  );
  const audit = await restoreAudit(request.store, counted(log, progress('Restoring the audit log', found.logRecords)));
  const tables = sectionOf(
    file,
    (record) => 'entry' in record && (isOld ? upgradeEntry(record.entry) : record.entry),
    isPastGuards,
  );
  const entries = await restoreEntries(request, tables, withAccess);
  await restoreGuards(
    request,
    sectionOf(file, (record) => 'guard' in record && record.guard, isPastGuards),
  );
  const files = await restoreFiles(
    request,
    sectionOf(file, (record) => ('file' in record || 'piece' in record) && record, isInLog),
  );
  const records = sectionOf(
    file,
    (record) => 'item' in record && (isOld ? upgradeRecord(record as unknown as OldRecord, found.at) : record),
    isPastItems,
  );
  const origin = `restored from a backup of ${shownTime(found.at)}`;
  const items = await restoreItems(request, counted(records, progress('Restoring items', found.items)), origin);
  return backupReport(file, items, files, audit, entries);
}

export async function importFile(request: Request, file: string, withAccess: boolean, progress: Progress) {
  const opening = await openingOf(file);
  try {
    if (opening.startsWith('SQLite format 3\0')) return await importEthos(request, file, progress);
    if (isBackup(opening)) return await restoreBackup(request, file, withAccess, progress);
  } catch (error) {
    if (!hasCode(error, 'UNAVAILABLE', 'UNCERTAIN', 'FILE_STORE_FULL')) throw error;
    // The store's own advice is about a single request, and earlier batches have been written.
    const cause =
      error.code === 'FILE_STORE_FULL'
        ? 'the file store is full: raise limits.fileStoreMiB'
        : (/\((.*)\)/.exec(error.message)?.[1] ?? error.message);
    throw new OutboxError(error.code, `The import stopped part of the way (${cause}). Run it again to finish.`);
  }
  const expected = "Give a file written by `ethos outbox export` (in UTF-8, not compressed), or Ethos's outbox.db.";
  throw new OutboxError('INVALID_INPUT', `${file} is neither a backup nor a SQLite database. ${expected}`);
}

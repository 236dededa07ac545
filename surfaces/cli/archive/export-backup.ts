import { storeRecords } from '../../../queues/archive/read-store.ts';
import type { Problem } from '../../../queues/archive/restore-items.ts';
import { auditChain } from '../../../queues/audit/chain.ts';
import { countAuditRows } from '../../../queues/audit/read.ts';
import { recordBackup } from '../../../queues/fleet/storage.ts';
import { countItems } from '../../../queues/listing.ts';
import type { Request } from '../../../queues/outbox.ts';
import { wholeChain, withEnd } from '../../../shared/audit/chain.ts';
import { messageOf } from '../../../shared/errors.ts';
import { printNote } from '../output.ts';
import type { Progress } from '../progress.ts';
import { type BackupRecord, withHeaderAndChecksum } from './backup-file.ts';
import { jsonLines, writeLines } from './files.ts';

export async function exportBackup(request: Request, file: string | undefined, progress: Progress) {
  const { store } = request;
  const written = { items: 0, auditRows: 0, damagedFiles: [] as Problem[] };
  const step = progress('Exporting', (await countItems(store)) + (await countAuditRows(store)));

  async function* tallied(records: AsyncIterable<BackupRecord>) {
    for await (const record of records) {
      if ('item' in record) written.items++;
      if ('id' in record) written.auditRows++;
      step('item' in record || 'id' in record ? 1 : 0);
      yield record;
    }
  }

  // The log is read last, so that it holds the rows of every item in the backup.
  const log = withEnd(wholeChain((input) => auditChain(request, input)));
  const records = storeRecords(store, (damaged) => written.damagedFiles.push(damaged));
  const startedAt = await store.now();
  await writeLines(file, jsonLines(tallied(withHeaderAndChecksum(startedAt, records, log))));
  await recordBackup(store, startedAt).catch((error) =>
    printNote(`The backup is complete, but \`ethos status\` will not know of it: ${messageOf(error)}`),
  );
  // On standard error, since the backup itself may be on standard output.
  for (const { id, problem } of written.damagedFiles)
    printNote(`NOT backed up: ${id}, since ${problem}. Upload it again.`);
  return written;
}

import type { ChainRecord, End } from '../../../shared/audit/chain.ts';
import { endRecordSchema, sealRecordSchema } from '../../../shared/audit/records.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { isBackup, isOutsideAuditLog } from './backup-file.ts';
import { openingOf, readLines } from './files.ts';

const CSV =
  'is CSV, which has no seals and whose cells are changed to be safe in a spreadsheet, so it cannot be verified. Export it again without --format csv.';
const PARTIAL =
  'was exported with a key for some personalities only, so it has no seals. Export it again with a key for all.';

/**
 * The log in an audit export or a backup. A line that is no record is passed on as a row which matches no seal, so that
 * the check names its place.
 */
export async function* logIn(file: string): AsyncGenerator<ChainRecord | { end: End }> {
  const opening = await openingOf(file);
  if (/^"?id"?[,;\t]/.test(opening)) throw new OutboxError('INVALID_INPUT', `${file} ${CSV}`);
  if (!opening.startsWith('{')) {
    throw new OutboxError(
      'INVALID_INPUT',
      `${file} is not an audit export or a backup: those are JSON Lines in UTF-8.`,
    );
  }
  const backup = isBackup(opening);
  for await (const { line, record = {} } of readLines(file)) {
    if (backup && isOutsideAuditLog(record)) continue;
    const schema = ('seal' in record && sealRecordSchema) || ('end' in record && endRecordSchema);
    const known = schema ? schema.safeParse(record).data : 'id' in record && (record as ChainRecord);
    if (known && 'end' in known && known.end.partial) throw new OutboxError('INVALID_INPUT', `${file} ${PARTIAL}`);
    yield known || ({ id: `line ${line}, which is cut short or not a record` } as ChainRecord);
  }
}

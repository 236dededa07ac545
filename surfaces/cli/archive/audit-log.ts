import type { OutboxApi } from '../../../shared/api/schemas.ts';
import { wholeChain, withEnd } from '../../../shared/audit/chain.ts';
import { checkChain, type Verdict } from '../../../shared/audit/check.ts';
import { csvLines } from '../../../shared/audit/csv.ts';
import { plural } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { asLines, type Result } from '../output.ts';
import { counted, type Progress } from '../progress.ts';
import { withApi } from '../reach.ts';
import { logIn } from './audit-file.ts';
import { jsonLines, writeLines } from './files.ts';

export async function exportAudit(api: OutboxApi, file: string | undefined, format: string, progress: Progress) {
  const { personalities } = await api.whoami({});
  const step = progress('Exporting, row');
  let rows = 0;
  async function* records() {
    for await (const record of wholeChain(api.auditChain)) {
      if (!('seal' in record)) rows++;
      step('seal' in record ? 0 : 1);
      yield record;
    }
  }
  await writeLines(file, format === 'csv' ? csvLines(records()) : jsonLines(withEnd(records(), personalities && true)));
  const only = personalities ? ` They are those of ${personalities.join(', ')} only, with no seals.` : '';
  return { json: { file, rows, personalities }, text: revealLine(`Wrote ${plural(rows, 'row')} to ${file}.${only}`) };
}

async function checkStore(api: OutboxApi, keptHead: string | undefined, step: () => void): Promise<Verdict> {
  if ((await api.whoami({})).personalities) {
    throw new OutboxError(
      'FORBIDDEN',
      "The chain covers every personality's rows. Verify it with a key for all of them.",
    );
  }
  return checkChain(withEnd(counted(wholeChain(api.auditChain), step)), keptHead);
}

export async function verifyAudit(
  file: string | undefined,
  keptHead: string | undefined,
  progress: Progress,
): Promise<Result> {
  const step = progress('Verifying, record');
  const { fault, ...verdict } = await (file === undefined
    ? withApi((api) => checkStore(api, keptHead, step))
    : checkChain(counted(logIn(file), step), keptHead));
  if (fault) throw new OutboxError('INVALID_INPUT', `The audit log does NOT verify. ${fault.message}`);

  const { sealed, unsealed, head, keptAt } = verdict;
  const text = asLines(
    `The audit log verifies: ${plural(sealed, 'sealed row')}.`,
    unsealed > 0 &&
      `Unsealed tail: ${plural(unsealed, 'row')}, not yet protected. A running gateway seals them within seconds.`,
    keptAt !== undefined && `It had the given head at row ${keptAt}.`,
    `Head: ${head}`,
  );
  return { json: verdict, text };
}

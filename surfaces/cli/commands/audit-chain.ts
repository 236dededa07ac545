import { Option } from 'commander';
import { OutboxError } from '../../../shared/errors.ts';
import { exporting } from '../archive/exporting.ts';
import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';
import { withProgress } from '../progress.ts';
import { withApi } from '../reach.ts';

function head(value: string): string {
  if (/^[0-9a-f]{64}$/i.test(value.trim())) return value.trim().toLowerCase();
  throw new OutboxError(
    'INVALID_INPUT',
    `--head takes the 64 hex digits that an earlier verify printed; got "${value}".`,
  );
}

export const auditChainCommands: Declare = (audit) => {
  audit
    .command('export [file]')
    .description('Write the whole log, oldest first, to a new file or to standard output')
    .addOption(new Option('--format <format>', 'csv by default for a .csv file, else jsonl').choices(['jsonl', 'csv']))
    .action(
      exporting(async (file, progress, { format }: { format?: string }) => {
        const { exportAudit } = await import('../archive/audit-log.ts');
        const chosen = format ?? (file?.toLowerCase().endsWith('.csv') ? 'csv' : 'jsonl');
        return withApi((api) => exportAudit(api, file, chosen, progress));
      }),
    );

  audit
    .command('verify [file]')
    .description('Check the hash chain of the store, an export or a backup, and print its head')
    .option('--head <hash>', 'a head that you kept earlier, which the log must pass through', head)
    .action(
      printing(async (file: string | undefined, options: { head?: string }) => {
        const { verifyAudit } = await import('../archive/audit-log.ts');
        return withProgress((progress) => verifyAudit(file, options.head, progress));
      }),
    );
};

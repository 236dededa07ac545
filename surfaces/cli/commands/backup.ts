import type { Request } from '../../../queues/outbox.ts';
import { plural } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { FINISHED_STATES } from '../../../shared/model/life-cycle.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { exporting } from '../archive/exporting.ts';
import { duration } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { asLines, printing, shownTime } from '../output.ts';
import { type Progress, withProgress } from '../progress.ts';
import { isRemote, operator, withOutbox } from '../reach.ts';

function onStore<Result>(verb: string, use: (request: Request) => Promise<Result>): Promise<Result> {
  if (!isRemote()) return withOutbox((outbox) => use({ ...outbox, principal: operator() }));
  const fix = 'Run it on a host of the outbox, with ETHOS_URL and ETHOS_KEY unset. Nothing was changed.';
  throw new OutboxError('INVALID_INPUT', `\`ethos outbox ${verb}\` works on the store itself, not over HTTP. ${fix}`);
}

interface PruneOptions {
  olderThan: number;
  dryRun?: boolean;
}

async function prune(request: Request, { olderThan, dryRun }: PruneOptions, progress: Progress) {
  const { countPrunable, pruneItems } = await import('../../../queues/archive/prune.ts');
  const { leftOnDiskLine, rewriteAof } = await import('../../../queues/archive/rewrite-aof.ts');
  const { countItems } = await import('../../../queues/listing.ts');
  const before = Math.max((await request.store.now()) - olderThan, 0);
  const described = (count: number) => `${plural(count, 'item')} that finished before ${shownTime(before)}`;
  const onPage = progress(
    dryRun ? 'Counting' : 'Pruning',
    await countItems(request.store, { states: FINISHED_STATES }),
  );
  if (dryRun) {
    const wouldPrune = await countPrunable(request, before, onPage);
    return {
      json: { pruned: 0, wouldPrune, before },
      text: `Would prune ${described(wouldPrune)}. Nothing was changed.`,
    };
  }
  const pruned = await pruneItems(request, before, onPage);
  const warning = leftOnDiskLine(await rewriteAof(request.store));
  const text = asLines(`Pruned ${described(pruned)}. Audit rows are kept.`, warning && revealLine(warning));
  return { json: { pruned, before, warning }, text };
}

export const backupCommands: Declare = (outbox) => {
  outbox
    .command('export [file]')
    .description('Back up everything, to a new file or to standard output')
    .action(
      exporting(async (file, progress) => {
        if (file === undefined && process.stdout.isTTY) {
          throw new OutboxError('INVALID_INPUT', 'Name a file to export to, or redirect standard output.');
        }
        const { exportBackup } = await import('../archive/export-backup.ts');
        const { items, auditRows } = await onStore('export', (request) => exportBackup(request, file, progress));
        const text = `Wrote ${plural(items, 'item')} and ${plural(auditRows, 'audit row')} to ${file}.`;
        return { json: { file, items, auditRows }, text: revealLine(text) };
      }),
    );

  outbox
    .command('import <file>')
    .description("Restore a backup, or take over Ethos's outbox.db. It never posts and never overwrites")
    .option(
      '--with-access',
      'also restore people, keys, trusted scopes, ungated tools and allow rules, even those revoked since',
    )
    .action(
      printing(async (file: string, { withAccess = false }: { withAccess?: boolean }) => {
        const { importFile } = await import('../archive/import-file.ts');
        return withProgress((progress) =>
          onStore('import', (request) => importFile(request, file, withAccess, progress)),
        );
      }),
    );

  outbox
    .command('prune')
    .description('Drop sent, rejected, expired, abandoned and cancelled items, with their text. Audit rows stay')
    .requiredOption(
      '--older-than <age>',
      'those that finished longer ago than this, such as 90d',
      duration('--older-than'),
    )
    .option('--dry-run', 'only say how many would go')
    .action(
      printing((options: PruneOptions) =>
        withProgress((progress) => onStore('prune', (request) => prune(request, options, progress))),
      ),
    );
};

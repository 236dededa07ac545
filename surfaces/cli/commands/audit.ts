import { readUpTo } from '../../../shared/api/pages.ts';
import type { OutboxApi } from '../../../shared/api/schemas.ts';
import type { AuditRow } from '../../../shared/audit/row.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { duration, positiveInteger } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { isoTime, printing, shortHash } from '../output.ts';
import { withApi } from '../reach.ts';
import { localTime } from '../times.ts';
import { auditChainCommands } from './audit-chain.ts';

interface Options {
  limit: number;
  since?: number;
  category: string;
}

async function fetchRows(api: OutboxApi, { limit, since, category }: Options): Promise<AuditRow[]> {
  const query = { category, since: since === undefined ? undefined : Math.max(Date.now() - since, 0) };
  const read = (place: object) => api.audit({ ...query, ...place });
  return (await readUpTo(limit, read, ({ rows }) => rows)).entries;
}

function rowLines(row: AuditRow): string[] {
  const terminal = process.stdout.isTTY;
  const time = terminal ? localTime(row.at) : isoTime(row.at).slice(0, 19).replace('T', ' ');
  const what = `${row.category} ${row.code}  → ${row.itemId ? `outbox ${row.itemId}: ` : ''}${row.cause}`;
  const details = [
    row.decidedBy && `by ${row.decidedBy}`,
    row.itemId && `${row.platform}:${row.chatId}`,
    row.itemId && row.botKey && `as ${row.botKey}`,
    row.contentHash && `hash ${terminal ? shortHash(row.contentHash) : row.contentHash}`,
  ].filter(Boolean);
  const lines = [`  ${time}  ${row.severity.padEnd(19)}${revealLine(what)}`];
  return details.length > 0 ? [...lines, `${' '.repeat(time.length + 23)}${revealLine(details.join(' · '))}`] : lines;
}

export const auditCommands: Declare = (audit) => {
  audit
    .command('decisions')
    .description('List decisions, newest first')
    .option('--limit <n>', 'at most this many', positiveInteger('--limit', 10_000), 50)
    .option('--since <age>', 'no older than this, such as 2h', duration('--since'))
    .option('--category <text>', 'part of a category or code; "audit" shows every row', 'audit.approval')
    .action(
      printing(async (options: Options) => {
        const rows = await withApi((api) => fetchRows(api, options));
        const head = [
          `ethos audit  audit — decisions (${rows.length})`,
          '',
          '  TIMESTAMP            SEVERITY           CATEGORY / CODE',
          `  ${'-'.repeat(72)}`,
        ];
        const text = rows.length > 0 ? [...head, ...rows.flatMap(rowLines)].join('\n') : 'No audit events found.';
        return { json: { count: rows.length, rows }, text };
      }),
    );
  auditChainCommands(audit);
};

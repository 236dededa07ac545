import { readUpTo } from '../../../shared/api/pages.ts';
import type { OutboxApi, Output } from '../../../shared/api/schemas.ts';
import type { AuditRow } from '../../../shared/audit/row.ts';
import { targetLabel } from '../../../shared/describe.ts';
import { canonicalTarget } from '../../../shared/model/target.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { duration, positiveInteger } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { isoTime, printing, shortHash } from '../output.ts';
import { withApi } from '../reach.ts';
import { localTime } from '../times.ts';
import { auditChainCommands } from './audit-chain.ts';

const SEVERITY_WIDTH = 19;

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

type Destinations = Output<'destinations'>['destinations'];

const timeOf = (at: number) => (process.stdout.isTTY ? localTime(at) : isoTime(at).slice(0, 19).replace('T', ' '));

/** A row has only the chat's id, so its name and title are today's. */
function destinationIn({ platform, chatId }: AuditRow, destinations: Destinations): string {
  const target = `${platform}:${chatId}`;
  const known = destinations.find(({ to }) => canonicalTarget(to) === canonicalTarget(target));
  return targetLabel(target, { destinationName: known?.name, title: known?.title });
}

function rowLines(row: AuditRow, destinations: Destinations, timeWidth: number): string[] {
  const what = `${row.category} ${row.code}  → ${row.itemId ? `outbox ${row.itemId}: ` : ''}${row.cause}`;
  const details = [
    row.decidedBy && `by ${row.decidedBy}${row.via ? ` via ${row.via}` : ''}`,
    row.platform && destinationIn(row, destinations),
    row.itemId && row.botKey && `as ${row.botKey}`,
    row.contentHash && `hash ${process.stdout.isTTY ? shortHash(row.contentHash) : row.contentHash}`,
  ].filter(Boolean);
  const start = `  ${timeOf(row.at).padEnd(timeWidth)}  ${row.severity.padEnd(SEVERITY_WIDTH)}`;
  const lines = [start + revealLine(what)];
  return details.length > 0 ? [...lines, ' '.repeat(start.length) + revealLine(details.join(' · '))] : lines;
}

function auditPage(rows: AuditRow[], destinations: Destinations): string {
  if (rows.length === 0) return 'No audit events found.';
  const timeWidth = Math.max(...rows.map(({ at }) => timeOf(at).length));
  return [
    // Scripts written for Ethos expect its title.
    ...(process.stdout.isTTY ? [] : [`ethos audit  audit — decisions (${rows.length})`, '']),
    `  ${'TIMESTAMP'.padEnd(timeWidth)}  ${'SEVERITY'.padEnd(SEVERITY_WIDTH)}CATEGORY / CODE`,
    `  ${'-'.repeat(72)}`,
    ...rows.flatMap((row) => rowLines(row, destinations, timeWidth)),
  ].join('\n');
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
        const [rows, { destinations }] = await withApi((api) =>
          Promise.all([fetchRows(api, options), api.destinations({})]),
        );
        return { json: { count: rows.length, rows }, text: auditPage(rows, destinations) };
      }),
    );
  auditChainCommands(audit);
};

import type { FilesRestored } from '../../../queues/archive/files.ts';
import type { AuditRestored } from '../../../queues/archive/restore-audit.ts';
import type { EntriesRestored } from '../../../queues/archive/restore-entries.ts';
import type { ItemsRestored, Problem } from '../../../queues/archive/restore-items.ts';
import { plural } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { FINISHED_STATES, STATES } from '../../../shared/model/life-cycle.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { asParagraphs, type Result, table } from '../output.ts';

type Paragraph = string | false;

function listed(heading: string, lines: string[]): Paragraph {
  return lines.length > 0 && [heading, ...lines.map((line) => `  ${revealLine(line)}`)].join('\n');
}

function problemLines(problems: Problem[]): string[] {
  return problems.map(({ id, problem }) => `${id}: ${problem}`);
}

function itemParagraphs({ imported, existing, byState, damaged }: ItemsRestored): Paragraph[] {
  const moves = byState.toSorted((a, b) => STATES.indexOf(a.from) - STATES.indexOf(b.from));
  const rows = moves.map(({ from, to, count }) => [from, to, count]);
  const already = existing > 0 ? ` Already in this store, and left unchanged: ${existing}.` : '';
  return [
    `Imported ${plural(imported, 'item')}. Nothing was sent.${already}`,
    rows.length > 0 && table(['WAS', 'IS NOW', 'ITEMS'], rows),
    moves.some(({ to }) => !FINISHED_STATES.includes(to)) &&
      'Unfinished items wait for a person. Any of them may already have posted: check the chat before you decide.',
    listed('Damaged, so these revisions cannot be approved:', problemLines(damaged)),
  ];
}

/** A row that was left out makes the command fail, so that no script takes the import for whole. */
export function ethosReport(items: ItemsRestored, leftOut: Problem[]): Result {
  const fix = 'NOT imported. Correct these rows in a copy of the database, and import that:';
  const text = asParagraphs(...itemParagraphs(items), listed(fix, problemLines(leftOut)));
  if (leftOut.length > 0) throw new OutboxError('INVALID_INPUT', text);
  return { json: { source: 'ethos', ...items }, text };
}

export function backupReport(
  file: string,
  items: ItemsRestored,
  files: FilesRestored,
  audit: AuditRestored,
  entries: EntriesRestored,
): Result {
  const log = audit.foreign
    ? `This store has an audit log of its own, and two chains cannot be joined, so the backup's ${audit.added > 0 ? 'later ' : ''}rows were NOT added. Keep ${revealLine(file)}: \`ethos audit verify\` reads it. To restore the log too, import into an empty store.`
    : `Added ${plural(audit.added, 'audit row')}.`;
  const withheld =
    'NOT restored, since they may have been revoked after the backup. To restore them, run this again with --with-access:';
  return {
    json: { source: 'backup', ...items, files, audit, ...entries },
    text: asParagraphs(
      ...itemParagraphs(items),
      files.imported > 0 && `Imported ${plural(files.imported, 'file')}.`,
      listed('Damaged files, NOT restored:', problemLines(files.damaged)),
      log,
      listed('Restored:', entries.restored),
      listed(withheld, entries.withheld),
      listed(
        "NOT restored, since the person has been removed, or a way in of theirs is now another's:",
        entries.superseded ?? [],
      ),
    ),
  };
}

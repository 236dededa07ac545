import type { AuditRow } from '../../../shared/audit/row.ts';
import type { Attempt, Item } from '../../../shared/model/item.ts';
import { Record } from '../audit/record.tsx';
import { Section } from '../parts/section.tsx';
import { Facts, Line, PostLink } from '../parts/text.tsx';
import { Moment } from '../parts/time.tsx';

const OUTCOMES: { [Outcome in Attempt['outcome']]: string } = {
  open: 'under way',
  sent: 'arrived',
  not_sent: 'proven not sent',
  refused: 'refused',
  unknown: 'outcome unknown',
};

function LedgerEntry({ attempt, parts }: { attempt: Attempt; parts: number }) {
  const { outcome, cause, receipt } = attempt;
  const facts = [
    `revision ${attempt.revision}`,
    parts > 1 && `part ${attempt.part} of ${parts}`,
    (attempt.tries ?? 1) > 1 && `${attempt.tries} tries`,
    attempt.resend && `sent again (${attempt.resend})`,
    attempt.settledBy && `settled by ${attempt.settledBy}`,
    receipt && `receipt ${receipt.messageId}`,
  ];
  return (
    <div className="entry">
      <Moment at={attempt.startedAt} />
      <span className={outcome === 'sent' || outcome === 'open' ? 'code' : 'code warn'}>attempt {attempt.number}</span>
      <span>
        <Line text={OUTCOMES[outcome] + (cause ? `: ${cause}` : '')} /> <PostLink url={receipt?.url} />
        <Facts of={facts} />
      </span>
    </div>
  );
}

/** The item's audit rows and its delivery attempts, merged in order of time. */
export function Timeline({ item, rows, attempts }: { item: Item; rows: AuditRow[]; attempts: Attempt[] }) {
  const entries = [
    ...rows.map((row) => ({
      at: row.at,
      view: <Record key={row.id} row={row} destinations={[item]} linked={false} />,
    })),
    ...attempts.map((one) => ({
      at: one.startedAt,
      view: <LedgerEntry key={one.number} attempt={one} parts={item.parts} />,
    })),
  ];
  return (
    <Section title="Timeline">
      <div className="panel rows">{entries.sort((a, b) => a.at - b.at).map(({ view }) => view)}</div>
    </Section>
  );
}

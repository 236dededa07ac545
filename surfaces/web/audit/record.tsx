import type { AuditRow } from '../../../shared/audit/row.ts';
import { destinationLabel } from '../../../shared/describe.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { type Labelled, labelled } from '../parts/destination.tsx';
import { Facts, Line } from '../parts/text.tsx';
import { fullTime, Moment } from '../parts/time.tsx';

function fieldsOf(row: AuditRow, destination: string | undefined) {
  return Object.entries({
    'Decision id': row.id,
    'Source event': row.eventId,
    By: row.decidedBy && `${row.decidedBy}${row.role ? ` (${row.role})` : ''}`,
    'Way in': row.via,
    Operation: row.operation,
    Personality: row.personalityId,
    Bot: row.botKey,
    Destination: destination,
    Thread: row.threadId,
    'Destination class': row.destinationClass,
    'Data class': row.dataClass && `${row.dataClass} (the agent's claim)`,
    Revision: row.revision,
    Fingerprint: row.contentHash,
    'Route version': row.routeVersion,
    Rule: row.rule,
    'State after': row.state,
    Created: fullTime(row.at),
    Expires: row.expiresAt && fullTime(row.expiresAt),
    Owner: row.owner,
    Receipt: row.receipt,
  }).filter(([, value]) => value);
}

interface Props {
  row: AuditRow;
  /** Where the name and title of the row's destination are looked up. */
  destinations: Labelled[];
  linked: boolean;
}

/** One audit row, which opens to the whole approval record. */
export function Record({ row, destinations, linked }: Props) {
  const { platform, chatId, decidedBy, via } = row;
  const destination = platform && chatId && destinationLabel(labelled(destinations, { platform, chatId }));
  const about = [via ? `${decidedBy} via ${via}` : decidedBy, linked && row.personalityId, linked && destination];
  return (
    <details className="record">
      <summary className="entry">
        <Moment at={row.at} />
        <span className={`code ${row.severity}`}>{row.code}</span>
        <span>
          <Line text={row.cause} />
          <Facts of={about} />
        </span>
      </summary>
      <dl className="fields">
        {fieldsOf(row, destination).map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <Line text={String(value)} />
            </dd>
          </div>
        ))}
        {linked && row.itemId && (
          <div>
            <dt>Item</dt>
            <dd>
              <Link href={itemPath(row.itemId)}>{row.itemId}</Link>
            </dd>
          </div>
        )}
      </dl>
    </details>
  );
}

import type { AuditRow } from '../../../shared/audit/row.ts';
import { destinationOf } from '../../../shared/describe.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { Line } from '../parts/text.tsx';
import { fullTime, Moment } from '../parts/time.tsx';

function fieldsOf({ platform, chatId, ...row }: AuditRow) {
  return Object.entries({
    'Decision id': row.id,
    'Source event': row.eventId,
    By: row.decidedBy && `${row.decidedBy}${row.role ? ` (${row.role})` : ''}`,
    Operation: row.operation,
    Personality: row.personalityId,
    Bot: row.botKey,
    Destination: platform && chatId && destinationOf({ platform, chatId }),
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

/** One audit row, which opens to the whole approval record. */
export function Record({ row, linked }: { row: AuditRow; linked: boolean }) {
  const about = [row.decidedBy, linked && row.personalityId, linked && row.chatId && `${row.platform}:${row.chatId}`];
  return (
    <details className="record">
      <summary className="entry">
        <Moment at={row.at} />
        <span className={`code ${row.severity}`}>{row.code}</span>
        <span>
          <Line text={row.cause} />
          <span className="facts">{[...new Set(about)].map((fact) => fact && <Line key={fact} text={fact} />)}</span>
        </span>
      </summary>
      <dl className="fields">
        {fieldsOf(row).map(([label, value]) => (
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

import type { ReactNode } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import { allows } from '../../../shared/model/life-cycle.ts';
import type { Entry } from '../inbox/entry.ts';
import { Destination } from '../parts/destination.tsx';
import { Icon } from '../parts/icon.tsx';
import { Facts, Line } from '../parts/text.tsx';
import { Ago, LocalTime, TimeLeft } from '../parts/time.tsx';
import { statusOf } from './item-status.ts';

function TimeOf({ item }: { item: Item }) {
  if (item.sentAt) return <LocalTime at={item.sentAt} />;
  if (item.scheduled) return null;
  return item.expiresAt && allows(item, 'expire') ? <TimeLeft until={item.expiresAt} /> : <Ago at={item.updatedAt} />;
}

export function StatusChip({ item }: { item: Item }) {
  const { label, tone } = statusOf(item);
  return <span className={`chip ${tone}`}>{label}</span>;
}

interface Props {
  entry: Entry;
  headingId?: string;
  /** Stands at the end of the row. */
  children?: ReactNode;
}

export function CardHead({ entry: { items, lead }, headingId, children }: Props) {
  const isTool = lead.kind === 'tool_call';
  const isGroup = items.length > 1;
  const sender = isGroup ? lead.personalityId : `${lead.personalityId} as ${lead.botKey}`;
  const facts = [
    isTool ? `Tool call by ${lead.personalityId}` : sender,
    lead.runId && `run ${lead.runId}`,
    lead.threadId && `thread ${lead.threadId}`,
    isGroup ? `${items.length} destinations` : !isTool && `revision ${lead.revision}`,
  ];
  const names = items.map(
    ({ destinationName, title, platform }) => destinationName ?? (title ? `“${title}”` : platform),
  );
  return (
    <header className="card-head">
      <span className="platform">
        <Icon name={isGroup ? 'group' : lead.platform} />
      </span>
      <div className="route">
        <h3 id={headingId}>{isGroup ? <Line text={[...new Set(names)].join(', ')} /> : <Destination of={lead} />}</h3>
        <Facts of={facts} />
      </div>
      <p className="when">
        {lead.amends && <span className="chip warn">{lead.amends.kind === 'deletion' ? 'Unsend' : 'Correction'}</span>}
        {!isGroup && (lead.state !== 'awaiting_approval' || lead.hold) && <StatusChip item={lead} />}
        <TimeOf item={lead} />
        {children}
      </p>
    </header>
  );
}

import { destinationOf } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { allows } from '../../../shared/model/life-cycle.ts';
import { Icon } from '../parts/icon.tsx';
import { Line } from '../parts/text.tsx';
import { Ago, TimeLeft } from '../parts/time.tsx';
import { statusOf } from './item-status.ts';

export function CardHead({ item, headingId }: { item: Item; headingId: string }) {
  const { label, tone } = statusOf(item);
  const isTool = item.kind === 'tool_call';
  const facts = [
    isTool ? `Tool call by ${item.personalityId}` : `${item.personalityId} as ${item.botKey}`,
    item.runId && `run ${item.runId}`,
    item.threadId && `thread ${item.threadId}`,
    !isTool && `revision ${item.revision}`,
  ];
  return (
    <header className="card-head">
      <span className="platform">
        <Icon name={item.platform} />
      </span>
      <div className="route">
        <h3 id={headingId}>
          <Line text={isTool ? item.chatId : destinationOf(item)} />
        </h3>
        <p className="facts">{facts.map((fact) => fact && <Line key={fact} text={fact} />)}</p>
      </div>
      <p className="when">
        {(item.state !== 'awaiting_approval' || item.hold) && <span className={`chip ${tone}`}>{label}</span>}
        {item.expiresAt && allows(item, 'expire') ? <TimeLeft until={item.expiresAt} /> : <Ago at={item.updatedAt} />}
      </p>
    </header>
  );
}

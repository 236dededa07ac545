import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { Card } from '../card/card.tsx';
import { Link } from '../frame/navigation.tsx';
import { readItem } from '../inbox/read-inbox.ts';
import { useArrangement } from '../inbox/use-arrangement.ts';
import { useCardFocus } from '../inbox/use-card-focus.ts';
import { Section } from '../parts/section.tsx';
import { Loaded } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { LIVE } from '../queries.ts';
import { Revisions } from './revisions.tsx';
import { Timeline } from './timeline.tsx';

async function readItemPage(id: string) {
  const [shown, history, { ladders }] = await Promise.all([readItem(id), call('history', { id }), call('trust', {})]);
  return { ...shown, ...history, ladders };
}

function OneCard({ item, ladders }: { item: Item; ladders: string[] }) {
  const arrangement = useArrangement(useMemo(() => [item], [item]));
  useCardFocus(arrangement);
  const shown = arrangement.slots[0]?.item;
  return shown && <Card item={shown} arrangement={arrangement} ladders={ladders} inList={false} />;
}

export function ItemPage({ id }: { id: string }) {
  const read = useQuery({ queryKey: [LIVE, 'item', id], queryFn: () => readItemPage(id) });
  return (
    <>
      <div className="page-head">
        <h1>
          <span className="crumb">
            <Link href="/">Outbox</Link> /{' '}
          </span>
          <Line text={id} />
        </h1>
      </div>
      <Loaded read={read}>
        {({ item, ladders, revisions, rows, attempts }) => (
          <>
            <Section title={item.kind === 'tool_call' ? 'Tool call' : 'Message'}>
              <OneCard item={item} ladders={ladders} />
            </Section>
            {revisions.length > 1 && <Revisions revisions={revisions} />}
            <Timeline rows={rows} attempts={attempts} parts={item.parts} />
          </>
        )}
      </Loaded>
    </>
  );
}

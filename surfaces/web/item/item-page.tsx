import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { Card } from '../card/card.tsx';
import { itemPath, Link } from '../frame/navigation.tsx';
import { entryOf } from '../inbox/entry.ts';
import { readGroup, readItem } from '../inbox/read-inbox.ts';
import { useArrangement } from '../inbox/use-arrangement.ts';
import { useCardFocus } from '../inbox/use-card-focus.ts';
import { useSelection } from '../inbox/use-selection.ts';
import { Destination } from '../parts/destination.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { LIVE } from '../queries.ts';
import { Revisions } from './revisions.tsx';
import { Timeline } from './timeline.tsx';

/** `id` is an item's or a group's. A group has no history of its own: each of its items has one. */
async function readItemPage(id: string) {
  const trust = call('trust', {});
  if (id.startsWith('grp_')) {
    const [items, { ladders }] = await Promise.all([readGroup(id), trust]);
    if (items.length === 0) throw new Error(`There is no draft ${id}.`);
    return { items, ladders };
  }
  const [{ item, attempts }, { rows }, { ladders }] = await Promise.all([
    readItem(id),
    call('history', { id, to: 0 }),
    trust,
  ]);
  return { items: [item], ladders, one: { item, attempts, rows } };
}

function OneCard({ items, ladders }: { items: Item[]; ladders: string[] }) {
  const arrangement = useArrangement(useMemo(() => [entryOf(items)], [items]));
  const selection = useSelection();
  useCardFocus(arrangement);
  const entry = arrangement.slots[0]?.entry;
  return entry && <Card {...{ entry, arrangement, selection, ladders }} inList={false} />;
}

export function ItemPage({ id }: { id: string }) {
  const read = useQuery({ queryKey: [LIVE, 'item', id], queryFn: () => readItemPage(id) });
  const item = read.data?.one?.item;
  const groupTitle = read.data && `${read.data.items.length} destinations`;
  return (
    <>
      <div className="page-head">
        <h1>
          <span className="crumb">
            <Link href="/">Outbox</Link> /{' '}
          </span>
          {item ? <Destination of={item} /> : groupTitle}
        </h1>
        <p className="quiet">
          <Line text={id} />
        </p>
      </div>
      <Loaded read={read}>
        {({ items, ladders, one }) => (
          <>
            <Section
              title={item?.kind === 'tool_call' ? 'Tool call' : 'Message'}
              aside={item?.groupId && <Link href={itemPath(item.groupId)}>All its destinations</Link>}
            >
              <OneCard items={items} ladders={ladders} />
            </Section>
            {one && one.item.revision > 1 && <Revisions item={one.item} />}
            {one && <Timeline {...one} />}
          </>
        )}
      </Loaded>
    </>
  );
}

import { useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { destinationOf } from '../../../shared/describe.ts';
import { PauseButton } from '../fleet/pauses.tsx';
import { Loaded } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { LIVE } from '../queries.ts';
import { Cards } from './cards.tsx';
import { Filters } from './filters.tsx';
import { type Filter, readInbox } from './read-inbox.ts';
import { SECTIONS } from './sections.ts';

const MORE = 25;

export function InboxPage({ filter, team }: { filter: Filter; team: string | undefined }) {
  const [sizes, setSizes] = useState(() => SECTIONS.map(({ pageSize }) => pageSize));
  const held = useRef<string[]>([]);
  const view = JSON.stringify(filter);
  const inbox = useQuery({
    queryKey: [LIVE, 'inbox', view, sizes],
    queryFn: ({ client }) => readInbox(client, filter, sizes, () => held.current),
    // A longer page of the same view keeps its cards while it loads.
    placeholderData: (earlier, query) => (query?.queryKey[2] === view ? earlier : undefined),
  });

  const items = inbox.data?.items ?? [];
  const seen = {
    personalities: items.map(({ personalityId }) => personalityId),
    targets: [...new Set(items.map(destinationOf))],
  };
  const showMore = (section: number) => setSizes(sizes.with(section, (sizes[section] ?? 0) + MORE));

  return (
    <>
      <div className="page-head">
        <h1>
          {filter.personality && (
            <span className="crumb">
              <Line text={[team, filter.personality].filter(Boolean).join(' / ')} /> /{' '}
            </span>
          )}
          Outbox
        </h1>
        <div className="filters">
          <Filters filter={filter} team={team} seen={seen} />
          <PauseButton />
        </div>
      </div>
      <Loaded read={inbox}>
        {(data) => <Cards key={view} inbox={data} filtered={view !== '{}'} held={held} onMore={showMore} />}
      </Loaded>
    </>
  );
}

import { useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { destinationOf } from '../../../shared/describe.ts';
import { queryString } from '../api.ts';
import { PauseButton } from '../fleet/pauses.tsx';
import { inboxPath, Link, navigate, useVisitState } from '../frame/navigation.tsx';
import { useSession } from '../frame/session.ts';
import { Chooser } from '../parts/chooser.tsx';
import { Loaded } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { LIVE, useStatus } from '../queries.ts';
import { asQuery, searchIn } from '../search/search.ts';
import { SearchBar } from '../search/search-bar.tsx';
import { Cards } from './cards.tsx';
import { readInbox } from './read-inbox.ts';
import { SECTIONS } from './sections.ts';

const MORE = 25;
const FIRST_SIZES = SECTIONS.map(({ pageSize }) => pageSize);

interface Props {
  team: string | undefined;
  personality: string | undefined;
  params: URLSearchParams;
}

export function InboxPage({ team, personality, params }: Props) {
  const { personalities } = useSession();
  const bots = useStatus().data?.bots.map(({ key }) => key) ?? [];
  const [sizes, setSizes] = useVisitState('sizes', FIRST_SIZES);
  const held = useRef<string[]>([]);
  const filter = { personality, bot: params.get('bot') || undefined, ...searchIn(params) };
  const view = JSON.stringify(filter);
  const inbox = useQuery({
    queryKey: [LIVE, 'inbox', view, sizes],
    queryFn: async ({ client }) => readInbox(client, await asQuery(filter), sizes, () => held.current),
    // A longer page of the same view keeps its cards while it loads.
    placeholderData: (earlier, query) => (query?.queryKey[2] === view ? earlier : undefined),
  });
  const items = inbox.data?.entries.flatMap((entry) => entry.items) ?? [];
  const showMore = (section: number) => setSizes(sizes.with(section, (sizes[section] ?? 0) + MORE));

  function apply(change: Partial<typeof filter>) {
    const { personality: whose, ...rest } = { ...filter, ...change };
    navigate(inboxPath(whose, whose === personality ? team : undefined) + queryString(rest));
  }

  return (
    <>
      <div className="page-head">
        <h1>
          {personality && (
            <span className="crumb">
              <Line text={[team, personality].filter(Boolean).join(' / ')} /> /{' '}
            </span>
          )}
          Outbox
        </h1>
        <div className="buttons">
          <PauseButton />
          <Link href={`/write${queryString({ personality })}`} className="button">
            Write a post
          </Link>
        </div>
      </div>
      <SearchBar search={filter} seenTargets={items.map(destinationOf)} onChange={apply}>
        <Chooser
          label="Personality"
          all="All personalities"
          value={personality}
          options={[...personalities, ...items.map(({ personalityId }) => personalityId)]}
          onChoose={(chosen) => apply({ personality: chosen })}
        />
        <Chooser label="Bot" all="All bots" value={filter.bot} options={bots} onChoose={(bot) => apply({ bot })} />
      </SearchBar>
      <Loaded read={inbox}>
        {(data) => <Cards key={view} inbox={data} filtered={view !== '{}'} held={held} onMore={showMore} />}
      </Loaded>
    </>
  );
}

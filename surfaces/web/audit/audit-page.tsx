import { useInfiniteQuery } from '@tanstack/react-query';
import type { Input } from '../../../shared/api/schemas.ts';
import type { AuditRow } from '../../../shared/audit/row.ts';
import { MINUTE } from '../../../shared/limits.ts';
import { call, queryString } from '../api.ts';
import { navigate, useRestoredScroll, visitId } from '../frame/navigation.tsx';
import { Chooser } from '../parts/chooser.tsx';
import { useDestinations } from '../parts/destination.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { asQuery, searchIn } from '../search/search.ts';
import { SearchBar } from '../search/search-bar.tsx';
import { Record } from './record.tsx';

const PAGE = 50;

const CATEGORIES: Record<string, string> = {
  'audit.approval': 'Decisions',
  'audit.outbox': 'Drafts and reviews',
  'audit.delivery': 'Deliveries',
  'audit.admin': 'Keys and gates',
};

/** The server scans a bounded stretch of the log for each request, so a search goes on until it finds something. */
async function readPage(query: Input<'audit'>, signal: AbortSignal) {
  let page = await call('audit', query);
  while (page.rows.length === 0 && page.nextCursor && !signal.aborted)
    page = await call('audit', { ...query, cursor: page.nextCursor });
  return page;
}

function Rows({ rows }: { rows: AuditRow[] }) {
  const destinations = useDestinations();
  useRestoredScroll();
  return (
    <div className="panel rows">
      {rows.map((row) => (
        <Record key={row.id} row={row} destinations={destinations} linked />
      ))}
    </div>
  );
}

export function AuditPage({ params }: { params: URLSearchParams }) {
  const filter = { category: params.get('category') || undefined, ...searchIn(params) };
  // Not live, and kept for Back: a row that someone is reading should stay where it is.
  const log = useInfiniteQuery({
    queryKey: ['audit', visitId(), filter],
    queryFn: async ({ pageParam, signal }) =>
      readPage({ ...(await asQuery(filter)), limit: PAGE, cursor: pageParam } as Input<'audit'>, signal),
    initialPageParam: '',
    getNextPageParam: ({ nextCursor }) => nextCursor,
    refetchInterval: false,
    staleTime: Infinity,
    gcTime: 30 * MINUTE,
  });
  const rows = log.data?.pages.flatMap((page) => page.rows) ?? [];
  const apply = (change: Partial<typeof filter>) => navigate(`/audit${queryString({ ...filter, ...change })}`);

  return (
    <>
      <div className="page-head">
        <h1>Audit</h1>
        <button type="button" onClick={() => log.refetch()}>
          Refresh
        </button>
      </div>
      <SearchBar search={filter} seenTargets={[]} onChange={apply}>
        <Chooser
          label="Category"
          all="Everything"
          value={filter.category}
          options={Object.keys(CATEGORIES)}
          labelOf={(category) => CATEGORIES[category] ?? category}
          onChoose={(category) => apply({ category })}
        />
      </SearchBar>
      <p className="lead">
        Every draft, decision and attempt, and never the text. <code>ethos audit verify</code> finds an altered row.
      </p>
      <Loaded read={log}>
        {() => (
          <>
            <Problem error={log.error} />
            {rows.length > 0 ? <Rows rows={rows} /> : <Empty>No rows{params.size > 0 ? ' match' : ' yet'}.</Empty>}
            <div className="more">
              {log.hasNextPage && (
                <button type="button" className="plain" onClick={() => log.fetchNextPage()}>
                  {log.isFetchingNextPage ? 'Looking…' : 'Show older'}
                </button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

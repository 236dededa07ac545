import { useInfiniteQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { call } from '../api.ts';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Record } from './record.tsx';

const PAGE = 50;

const CATEGORIES = {
  '': 'Everything',
  'audit.approval': 'Decisions',
  'audit.outbox': 'Drafts and reviews',
  'audit.delivery': 'Deliveries',
  'audit.admin': 'Keys and gates',
};

export function AuditPage() {
  const [category, setCategory] = useState('');
  // Not live: a row that someone is reading should stay where it is.
  const log = useInfiniteQuery({
    queryKey: ['audit', category],
    queryFn: ({ pageParam }) => call('audit', { category, limit: PAGE, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: ({ nextCursor }) => nextCursor,
    refetchInterval: false,
  });

  return (
    <>
      <div className="page-head">
        <h1>Audit</h1>
        <div className="filters">
          <select aria-label="Category" value={category} onChange={(event) => setCategory(event.target.value)}>
            {Object.entries(CATEGORIES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          <button type="button" onClick={() => log.refetch()}>
            Refresh
          </button>
        </div>
      </div>
      <p className="lead">
        Every draft, decision and attempt, and never the text. <code>ethos audit verify</code> finds an altered row.
      </p>
      <Loaded read={log}>
        {({ pages }) => {
          const rows = pages.flatMap((page) => page.rows);
          return (
            <>
              <Problem error={log.error} />
              {rows.length === 0 ? (
                <Empty>No rows here{log.hasNextPage ? ' among the latest. Look further back.' : ' yet.'}</Empty>
              ) : (
                <div className="panel rows">
                  {rows.map((row) => (
                    <Record key={row.id} row={row} linked />
                  ))}
                </div>
              )}
              <div className="more">
                {log.hasNextPage && (
                  <button type="button" className="plain" onClick={() => log.fetchNextPage()}>
                    Show older
                  </button>
                )}
              </div>
            </>
          );
        }}
      </Loaded>
    </>
  );
}

import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import { MINUTE } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { Problem } from '../parts/states.tsx';
import { RevisionDiff } from './revision-diff.tsx';

type RevisionRef = Pick<Item, 'id' | 'revision'>;

/** A revision and the one before it, which never change. */
export function changeQuery({ id, revision }: RevisionRef) {
  return queryOptions({
    queryKey: ['change', id, revision],
    queryFn: async () => (await call('history', { id, from: revision - 1, to: revision, rows: false })).revisions,
    staleTime: Infinity,
    gcTime: MINUTE,
    refetchInterval: false,
  });
}

/** What a revision changed. On a card it is `brief`, and is never that of an earlier revision while this one is read. */
export function Change({ of, brief }: { of: RevisionRef; brief?: boolean }) {
  const { data: [from, to] = [], error } = useQuery({
    ...changeQuery(of),
    placeholderData: brief ? undefined : keepPreviousData,
  });
  return from && to ? <RevisionDiff from={from} to={to} brief={brief} /> : <Problem error={error} />;
}

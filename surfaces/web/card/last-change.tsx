import { queryOptions, useQuery } from '@tanstack/react-query';
import { MINUTE } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { RevisionDiff } from '../diff/revision-diff.tsx';
import { Problem } from '../parts/states.tsx';
import { isFinished } from './item-status.ts';

export const hasLastChange = (item: Item) => item.revision > 1 && !isFinished(item);

/** A revision and the one before it, which never change. The inbox reads them before it draws the card. */
export function lastChangeQuery({ id, revision }: Item) {
  return queryOptions({
    queryKey: ['last-change', id, revision],
    queryFn: async () => (await call('history', { id, from: revision - 1, rows: false })).revisions.slice(0, 2),
    staleTime: Infinity,
    gcTime: MINUTE,
    refetchInterval: false,
  });
}

export function LastChange({ item }: { item: Item }) {
  const { data: [from, to] = [], error } = useQuery(lastChangeQuery(item));
  return from && to ? <RevisionDiff from={from} to={to} brief /> : <Problem error={error} />;
}

import { notifyManager, type QueryClient, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { Operation } from '../../shared/api/routes.ts';
import type { Input } from '../../shared/api/schemas.ts';
import { call } from './api.ts';

/** Heads the key of every query that a change to an item can outdate. */
export const LIVE = 'live';

const STATUS_MS = 5000;

export function useRead<Name extends Operation>(operation: Name, input: Input<Name>) {
  return useQuery({ queryKey: [LIVE, operation, input], queryFn: () => call(operation, input) });
}

const statusQuery = { queryKey: [LIVE, 'status'], queryFn: () => call('status', {}) };

/** Pauses and hosts send no event, and a hidden tab still counts in its title, so one caller polls. */
export function usePolledStatus() {
  return useQuery({ ...statusQuery, refetchInterval: STATUS_MS, refetchIntervalInBackground: true });
}

export function useStatus() {
  return useQuery({ ...statusQuery, refetchInterval: false, refetchOnMount: false });
}

/** Resolves once what is on screen has been read after this call. */
export async function refresh(client: QueryClient): Promise<void> {
  // A read under way may have begun before the change. Cancelling it instead would starve the screen in a burst.
  await client.refetchQueries({ queryKey: [LIVE], fetchStatus: 'fetching' }, { cancelRefetch: false });
  await client.invalidateQueries({ queryKey: [LIVE] }, { cancelRefetch: false });
  // Components hear of new data a tick later.
  await new Promise<void>((resolve) => notifyManager.schedule(resolve));
}

/** A write, pending until the screen has caught up with it. A refusal also means that the screen may be behind. */
export function useWrite<Given = void, Answer = unknown>(write: (given: Given) => Promise<Answer>) {
  const client = useQueryClient();
  return useMutation({ mutationFn: write, onSuccess: () => refresh(client), onError: () => void refresh(client) });
}

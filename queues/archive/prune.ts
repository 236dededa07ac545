import { FINISHED_STATES } from '../../shared/model/life-cycle.ts';
import { actorOf } from '../../shared/principal.ts';
import { allItems } from '../listing.ts';
import type { Request } from '../outbox.ts';

/** `onPage` is told the size of each page of finished items that was looked at. */
type OnPage = (count: number) => void;

async function* finishedBefore({ store, signal }: Request, before: number, onPage?: OnPage) {
  for await (const items of allItems(store, { states: FINISHED_STATES })) {
    signal?.throwIfAborted();
    const ids = items.filter(({ updatedAt }) => updatedAt < before).map(({ id }) => id);
    if (ids.length > 0) yield ids;
    onPage?.(items.length);
  }
}

/** How many items `pruneItems` would drop. */
export async function countPrunable(request: Request, before: number, onPage?: OnPage): Promise<number> {
  let count = 0;
  for await (const ids of finishedBefore(request, before, onPage)) count += ids.length;
  return count;
}

/** Drops the items that finished before the time. Their text stays on disk until `rewriteAof`. */
export async function pruneItems(request: Request, before: number, onPage?: OnPage): Promise<number> {
  const terms = {
    before,
    cause: `that finished before ${new Date(before).toISOString()}`,
    actor: actorOf(request.principal),
  };
  let pruned = 0;
  for await (const ids of finishedBefore(request, before, onPage)) {
    pruned += (await request.store.commit<{ pruned: number }>('prune', { ...terms, ids })).pruned;
  }
  return pruned;
}

import { FINISHED_STATES } from '../../shared/model/life-cycle.ts';
import { actorOf } from '../../shared/principal.ts';
import { allItems } from '../listing.ts';
import type { Request } from '../outbox.ts';

/** Drops the items that finished before the time. `looked` is told of each page of finished items. */
export async function pruneItems({ store, principal }: Request, before: number, looked: (count: number) => void) {
  const terms = {
    before,
    cause: `that finished before ${new Date(before).toISOString()}`,
    actor: actorOf(principal),
  };
  let pruned = 0;
  for await (const items of allItems(store, { states: FINISHED_STATES })) {
    const ids = items.filter(({ updatedAt }) => updatedAt < before).map(({ id }) => id);
    if (ids.length > 0) pruned += (await store.commit<{ pruned: number }>('prune', { ...terms, ids })).pruned;
    looked(items.length);
  }
  return pruned;
}

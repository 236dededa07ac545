import { flatten } from '../../shared/model/flat-item.ts';
import type { Item } from '../../shared/model/item.ts';
import type { Vote } from '../../shared/model/person.ts';
import type { StoredItem } from '../../shared/model/stored-item.ts';
import { actorOf } from '../../shared/principal.ts';
import { allItems } from '../listing.ts';
import type { Request } from '../outbox.ts';

const IDS_PER_SCRIPT = 50;

/**
 * Takes back the votes that have just stopped counting, and returns the items that lost one. Every claim checks its
 * votes too, so an item that this misses still does not go out.
 */
export async function voidVotes({ store, principal }: Request, isTheirs: (vote: Vote) => boolean): Promise<Item[]> {
  const voided: Item[] = [];
  for await (const page of allItems(store, { states: ['awaiting_approval', 'approved', 'failed', 'unconfirmed'] })) {
    const ids = page.filter((item) => flatten(item).votes?.some(isTheirs)).map(({ id }) => id);
    while (ids.length > 0) {
      const args = { ids: ids.splice(0, IDS_PER_SCRIPT), actor: actorOf(principal) };
      const { items = [] } = await store.commit<{ items?: StoredItem[] }>('void-votes', args);
      voided.push(...items.map(flatten));
    }
  }
  return voided;
}

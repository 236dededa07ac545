import type { Item } from '../../shared/model/item.ts';
import { mayDecide } from '../../shared/model/person.ts';
import type { Store } from '../store.ts';
import { readPerson } from './identity.ts';

/**
 * Items name people by id. This adds the names of those whose votes are missing, and takes `person` off a hold that no
 * longer binds, as `check_hold` in votes.lua judges it. Items that name nobody cost no read.
 */
export async function addPeople(store: Store, some: (Item | undefined)[]): Promise<void> {
  const items = some.filter((item) => item !== undefined);
  const ids = new Set(
    items.flatMap(({ missingVotes, hold }) => [missingVotes?.required ?? [], hold?.person ?? []].flat()),
  );
  if (ids.size === 0) return;
  const reading = [...ids].map(async (id) => [id, await readPerson(store, id)] as const);
  const [now, ...found] = await Promise.all([store.now(), ...reading]);
  const people = new Map(found);
  for (const { missingVotes, hold, personalityId } of items) {
    if (missingVotes?.required.length)
      missingVotes.names = missingVotes.required.map((id) => people.get(id)?.name ?? id);
    if (!hold?.person) continue;
    const owner = people.get(hold.person);
    if (!owner || owner.at > hold.at || !mayDecide(owner, personalityId, now)) delete hold.person;
  }
}

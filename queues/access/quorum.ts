import { plural } from '../../shared/describe.ts';
import { mayDecide, type Person, type Quorum } from '../../shared/model/person.ts';
import type { Store } from '../store.ts';

/** Why nobody could satisfy a personality's policy, if that is so. It reads only as many people as it takes to tell. */
export async function quorumProblem(store: Store, personality: string, { approvals, required = [] }: Quorum) {
  const people = store.key('people');
  const [now, named] = await Promise.all([
    store.now(),
    store.read((redis) => Promise.all(required.map((id) => redis.hget(people, id)))),
  ]);
  const counts = (json: string | null | undefined) =>
    Boolean(json) && mayDecide(JSON.parse(json ?? '') as Person, personality, now);
  const fix = 'Add them with `ethos people add`, or change outbound_policy';
  const absent = required.filter((_, index) => !counts(named[index]));
  if (absent.length > 0) {
    return `Nobody could approve for "${personality}": it requires ${absent.join(', ')}, and no person of that name may decide for it. ${fix}.required_approvers.`;
  }

  const found = new Set(required);
  for (let cursor = '0'; found.size < approvals; ) {
    const [next, entries] = await store.read((redis) =>
      redis.hscan(people, cursor, 'COUNT', 4 * approvals + found.size),
    );
    for (const [index, id] of entries.entries()) if (index % 2 === 0 && counts(entries[index + 1])) found.add(id);
    if (next === '0') break;
    cursor = next;
  }
  if (found.size >= approvals) return undefined;
  return `Nobody could approve for "${personality}": it needs ${plural(approvals, 'approval')}, and only ${found.size} of the people may decide for it. ${fix}.approvals.`;
}

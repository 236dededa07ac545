// Keeps a copy of the people in memory. Each use first checks with the store that the copy still holds.
import type { Person } from '../../shared/model/person.ts';
import { indexPeople, type Roster } from '../../shared/roster.ts';
import type { Store } from '../store.ts';

export interface RosterSource {
  /** As it was last read. */
  current(): Roster;
  /** As it is in the store now. */
  read(): Promise<Roster>;
}

export function openRoster(store: Store): RosterSource {
  const [people, ways] = [store.key('people'), store.key('ways-in')];
  let roster: Roster = { version: '', now: 0, ...indexPeople(new Map(), []) };

  async function load() {
    const [records, links] = await store.read((redis) => Promise.all([redis.hgetall(people), redis.hgetall(ways)]));
    const byId = new Map(Object.entries(records).map(([id, json]): [string, Person] => [id, JSON.parse(json)]));
    return indexPeople(byId, Object.entries(links));
  }

  return {
    current: () => roster,
    async read() {
      // A restore adds entries without setting the time of the last change, so the counts are part of the version.
      const [now, marks] = await Promise.all([
        store.now(),
        store.read((redis) =>
          Promise.all([redis.get(store.key('people-changed')), redis.hlen(people), redis.hlen(ways)]),
        ),
      ]);
      const version = marks.join();
      roster = { ...(version === roster.version ? roster : await load()), version, now };
      return roster;
    },
  };
}

/** For display only: it does not check that the person's access still holds. */
export async function personIdOfWay(store: Store, way: string): Promise<string | undefined> {
  return (await store.read((redis) => redis.hget(store.key('ways-in'), way))) || undefined;
}

// The stored people, indexed so that finding who gets a card costs the same with two people as with a thousand.
import { approversOn } from './approvers.ts';
import type { Config } from './config/config.ts';
import { mayDecide, type Person } from './model/person.ts';
import { PLATFORMS, type Platform } from './platforms/platform.ts';

const ALL_PERSONALITIES = '*';

export interface Roster {
  /** Changes whenever a person does. */
  version: string;
  /** The store's time when this was last confirmed, against which end dates are checked. */
  now: number;
  hasPeople: boolean;
  /** A removed person's way in leads to null. */
  byWay: ReadonlyMap<string, Person | null>;
  /** User ids, under `<platform>:<personality>`. */
  byPersonality: ReadonlyMap<string, string[]>;
  /** The platforms on which some person has an id. */
  platforms: Platform[];
}

export function indexPeople(people: Map<string, Person>, ways: [way: string, personId: string][]) {
  const byWay = new Map(ways.map(([way, id]) => [way, people.get(id) ?? null]));
  const byPersonality = new Map<string, string[]>();
  const used = new Set<string>();
  for (const [way, person] of byWay) {
    const [platform = '', user = ''] = way.split(':');
    if (!person) continue;
    used.add(platform);
    for (const personality of person.personalities ?? [ALL_PERSONALITIES]) {
      const users = byPersonality.get(`${platform}:${personality}`) ?? [];
      users.push(user);
      byPersonality.set(`${platform}:${personality}`, users);
    }
  }
  return { hasPeople: people.size > 0, byWay, byPersonality, platforms: PLATFORMS.filter((one) => used.has(one)) };
}

/** False if the way in belongs to a person who was removed, whose access has ended, or who is limited to other personalities. */
export function isCleared({ byWay, now }: Roster, way: string, personality?: string): boolean {
  const person = byWay.get(way);
  if (!person) return person === undefined;
  return mayDecide(person, personality ?? person.personalities?.[0] ?? '', now);
}

/** Whether a chat user may decide for the personality or, if none is given, for any. */
export function isApprover(config: Config, roster: Roster, platform: Platform, user: string, personality?: string) {
  const way = `${platform}:${user}`;
  const isKnown = roster.byWay.has(way) || approversOn(config, platform).includes(user);
  return isKnown && isCleared(roster, way, personality);
}

/** The ids on a platform of the personality's people, whether or not their access has ended. */
export function usersFor({ byPersonality }: Roster, platform: Platform, personality: string): string[] {
  const listed = (key: string) => byPersonality.get(`${platform}:${key}`) ?? [];
  return listed(ALL_PERSONALITIES).concat(listed(personality));
}

export function approversFor(config: Config, roster: Roster, platform: Platform, personality: string): string[] {
  const users = new Set([...approversOn(config, platform), ...usersFor(roster, platform, personality)]);
  return [...users].filter((user) => isCleared(roster, `${platform}:${user}`, personality));
}

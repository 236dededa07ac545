// Finds the person behind a way in. Every request asks anew, so removing a person ends their access at once on every host.
import { OutboxError } from '../../shared/errors.ts';
import { type Person, personId, principalVia } from '../../shared/model/person.ts';
import type { Principal } from '../../shared/principal.ts';
import { ACCESS } from '../changes.ts';
import type { Store } from '../store.ts';
import { readTable } from '../tables.ts';

export async function readPeople(store: Store): Promise<Person[]> {
  return (await readTable(store, 'people')).map(([, json]) => JSON.parse(json));
}

export async function readPerson(store: Store, name: string): Promise<Person | undefined> {
  const json = await store.read((redis) => redis.hget(store.key('people'), personId(name)));
  return json ? JSON.parse(json) : undefined;
}

/**
 * Throws once the person has been removed, or their access has ended. A key or a sign-in from before they were added,
 * by `issuedAt`, was that of an earlier person with the same name.
 */
export async function actingAs(store: Store, name: string, way: Principal, issuedAt = Infinity): Promise<Principal> {
  const person = await readPerson(store, name);
  const isCurrent =
    person && person.at <= issuedAt && (person.until === undefined || (await store.now()) < person.until);
  if (isCurrent) return principalVia(person, way);
  throw new OutboxError(
    'UNAUTHENTICATED',
    'This access has ended. An admin can give it again with `ethos people add`.',
  );
}

/** The first of these ends, if any is set. */
export function earliest(...ends: (number | undefined)[]): number | undefined {
  const end = Math.min(...ends.map((one) => one ?? Infinity));
  return end === Infinity ? undefined : end;
}

/** Who a chat id or an email address is. Nothing if it is linked to nobody; throws if it was a removed person's. */
export async function principalOfWay(store: Store, way: string, issuedAt?: number): Promise<Principal | undefined> {
  const id = await store.read((redis) => redis.hget(store.key('ways-in'), way));
  return id === null ? undefined : actingAs(store, id, { name: way, role: 'admin' }, issuedAt);
}

/** Has every host check its open event streams now. They check at each heartbeat too, so this may fail. */
export async function announceAccessChange(store: Store): Promise<void> {
  await store.read((redis) => redis.publish(`${store.root}changes`, JSON.stringify([[ACCESS]]))).catch(() => {});
}

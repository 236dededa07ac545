import type { Vote } from '../../shared/model/person.ts';
import type { Store } from '../store.ts';
import { readPerson } from './identity.ts';

/** When whoever acted in this way loses the right to decide, if a date is set: theirs, or that of a key that is nobody's. */
export async function accessEndOf(
  store: Store,
  { by, person }: Pick<Vote, 'by' | 'person'>,
): Promise<number | undefined> {
  const entry = (table: string, field: string) => store.read((redis) => redis.hget(store.key(table), field));
  const key = /^key:(.+)/.exec(by)?.[1];
  if (key) return JSON.parse((await entry('keys', key)) ?? '{}').expiresAt;
  // A chat id may have been linked to someone since.
  const owner = person ?? (await entry('ways-in', by));
  return owner ? (await readPerson(store, owner))?.until : undefined;
}

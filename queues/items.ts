import { noSuchItem, OutboxError } from '../shared/errors.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item } from '../shared/model/item.ts';
import type { StoredRevision } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { isPerson, maySee, type Principal } from '../shared/principal.ts';
import { decodeItem } from './item-row.ts';
import { readUntil } from './long-poll.ts';
import type { Request } from './outbox.ts';
import { decodeRevision } from './revision-row.ts';
import type { Store } from './store.ts';

/** The item as the principal may see it. A producer is told a review's verdict and not how to get past it. */
export function present(stored: StoredItem, principal: Principal): Item {
  const item = flatten(stored);
  if (item.review && !isPerson(principal)) {
    const { reasons: _reasons, ...verdict } = item.review;
    item.review = verdict;
  }
  return item;
}

export async function readItems(store: Store, ids: string[]): Promise<(StoredItem | undefined)[]> {
  if (ids.length === 0) return [];
  const found = await store.read((redis) => redis.mget(ids.map((id) => store.key(`item:${id}`))));
  return ids.map((id, index) => decodeItem(id, found[index] ?? null));
}

export async function readItem(store: Store, id: string): Promise<StoredItem | undefined> {
  return (await readItems(store, [id]))[0];
}

/** Another personality's item is answered like one that does not exist. */
export async function readVisibleItem({ store, principal }: Request, id: string): Promise<StoredItem> {
  const item = await readItem(store, id);
  if (!item || !maySee(principal, item.personality)) throw noSuchItem(id);
  return item;
}

export function readVisibleItems(request: Request, refs: { id: string }[]): Promise<StoredItem[]> {
  return Promise.all(refs.map(({ id }) => readVisibleItem(request, id)));
}

type RevisionRef = Pick<Item, 'id' | 'revision'>;

export const revisionKey = ({ id, revision }: RevisionRef) => `text:${id}:${revision}`;

/** An item's revisions, from the first to the current one. */
export function revisionsOf({ id, revision }: RevisionRef): RevisionRef[] {
  return Array.from({ length: revision }, (_, index) => ({ id, revision: index + 1 }));
}

export async function findRevisions(store: Store, refs: RevisionRef[]): Promise<(StoredRevision | undefined)[]> {
  if (refs.length === 0) return [];
  const found = await store.read((redis) => redis.mget(refs.map(revisionKey).map(store.key)));
  return found.map(decodeRevision);
}

export async function readRevision(store: Store, ref: RevisionRef): Promise<StoredRevision> {
  const [revision] = await findRevisions(store, [ref]);
  if (!revision) throw new OutboxError('NOT_FOUND', `${ref.id} has no revision ${ref.revision}.`);
  return revision;
}

/** The item once `reached` holds of it, or as it stands when the time is up. */
export async function awaitItem(
  request: Request,
  id: string,
  reached: (item: StoredItem) => boolean,
  timeoutMs: number,
) {
  return readUntil(request, { about: id, timeoutMs }, () => readVisibleItem(request, id), reached);
}

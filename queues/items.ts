import { repeatWarning } from '../shared/describe.ts';
import { noSuchItem, OutboxError } from '../shared/errors.ts';
import type { Attempt, Item, Revision } from '../shared/item.ts';
import type { State } from '../shared/life-cycle.ts';
import { isPerson, maySee, type Principal } from '../shared/principal.ts';
import type { Request } from './outbox.ts';
import type { Store } from './store.ts';

const REREAD_MS = 1000;

/** An item as the Lua keeps it. */
export interface StoredItem extends Item {
  attempts?: (Attempt & { token?: string })[];
  auditIds?: string[];
  claim?: { token?: string; host?: string; part: number; attempt?: number };
  /** The route versions that the approval covers, when there is more than `routeVersion`. */
  boundRoutes?: string[];
  /** The bot that carries its approval card. */
  cardBot?: string;
  /** Its place in the indexes. */
  order?: string;
  /** Only where the target is not in its canonical spelling; otherwise it is the content hash. */
  repeatKey?: string | undefined;
  /** What stands for large arguments once an ungated call has finished. */
  digest?: string | undefined;
}

/** Fields that only the store's own rules read. */
const BOOKKEEPING = new Set(
  'attempts auditIds claim boundRoutes publisherRoutes objectedRoute cardBot carded order place repeatKey digest redelivery interruptions toldAt unconfirmedAt waitingSince reminders awaitsPerson redeliverAt lateFailure'.split(
    ' ',
  ),
);

/** The item as the principal may see it. A producer is told a review's verdict and not how to get past it. */
export function present(stored: StoredItem, principal: Principal): Item {
  const item = Object.fromEntries(Object.entries(stored).filter(([field]) => !BOOKKEEPING.has(field))) as Item;
  if (item.repeats) item.warnings = [repeatWarning(item.repeats), ...(item.warnings ?? [])];
  if (item.review && !isPerson(principal)) {
    const { reasons: _reasons, ...verdict } = item.review;
    item.review = verdict;
  }
  return item;
}

export async function readItems(store: Store, ids: string[]): Promise<(StoredItem | undefined)[]> {
  if (ids.length === 0) return [];
  const found = await store.read((redis) => redis.mget(ids.map((id) => store.key(`item:${id}`))));
  return found.map((json, index) => parseItem(json, ids[index]));
}

/** A malformed item reads as absent, so that it breaks no list. The reconciler reports it. */
function parseItem(json: string | null, id: string | undefined): StoredItem | undefined {
  try {
    const item = JSON.parse(json ?? '');
    return item.id === id && item.revision ? item : undefined;
  } catch {
    return undefined;
  }
}

export async function readItem(store: Store, id: string): Promise<StoredItem | undefined> {
  return (await readItems(store, [id]))[0];
}

/** Another personality's item is answered like one that does not exist. */
export async function readVisibleItem({ store, principal }: Request, id: string): Promise<StoredItem> {
  const item = await readItem(store, id);
  if (!item || !maySee(principal, item.personalityId)) throw noSuchItem(id);
  return item;
}

type RevisionRef = Pick<Item, 'id' | 'revision'>;

/** The Lua adds `createdAt`. */
export function encodeRevision(author: string, contentHash: string, text: string): string {
  return JSON.stringify({ author, contentHash, text });
}

export function decodeRevision({ id, revision }: RevisionRef, json: string | null | undefined): Revision {
  if (!json) throw new OutboxError('NOT_FOUND', `${id} has no revision ${revision}.`);
  return { itemId: id, revision, ...JSON.parse(json) };
}

export async function readRevisions(store: Store, refs: RevisionRef[]): Promise<Revision[]> {
  if (refs.length === 0) return [];
  const found = await store.read((redis) =>
    redis.mget(refs.map(({ id, revision }) => store.key(`text:${id}:${revision}`))),
  );
  return refs.map((ref, index) => decodeRevision(ref, found[index]));
}

export async function readRevision(store: Store, ref: RevisionRef): Promise<Revision> {
  return (await readRevisions(store, [ref]))[0] as Revision;
}

/** The item once its state is `reached`, or as it stands when the time is up. */
export async function awaitItem(request: Request, id: string, reached: (state: State) => boolean, timeoutMs: number) {
  const deadline = Date.now() + timeoutMs;
  let nudge = () => {};
  const stopListening = request.store.changes.listen(id, ({ state }) => reached(state) && nudge());
  const onAbort = () => nudge();
  request.signal?.addEventListener('abort', onAbort);
  let timer: NodeJS.Timeout | undefined;
  try {
    for (;;) {
      const nudged = new Promise<void>((resolve) => {
        nudge = resolve;
      });
      const item = await readVisibleItem(request, id);
      const left = deadline - Date.now();
      if (reached(item.state) || left <= 0 || request.signal?.aborted) return item;
      timer = setTimeout(nudge, Math.min(left, REREAD_MS));
      await nudged;
      clearTimeout(timer);
    }
  } finally {
    stopListening();
    request.signal?.removeEventListener('abort', onAbort);
  }
}

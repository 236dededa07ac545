// The cards that a bot has yet to send or update, in one lane for each approver. The bot's marker of pending work stays
// until every lane is empty, so the reconciler brings back whatever a dead host left.
import type { Windows } from '../../shared/limits.ts';
import { markerOf } from '../jobs.ts';
import { takeLease } from '../lease.ts';
import type { Store } from '../store.ts';

/** How many of one personality's items in one state have a card at a time. A summary card stands for the rest. */
const CARDS_PER_POOL = 10;

/** One approver's chat with one bot. */
export interface CardLane {
  bot: string;
  user: string;
}

/** `holder` names this process in the lane's lease. */
export type HeldLane = CardLane & { holder: string };

export interface CardTask {
  /** A subject's id, or `summary:<pool>`. */
  id: string;
  /** The pool in which the subject has a place, and so may have a card. */
  placeIn?: string;
  /** Other changed items are waiting, and any of them may need a new card. */
  othersFresh: boolean;
  /** How many of the bot's lanes have work, and so share its rate limit. */
  busyLanes: number;
}

/** A task, which comes with the lane's lease; or how long to wait for one; or neither, when the lane is empty. */
export type NextTask = CardTask | { waitMs?: number };

export interface TaskTerms {
  isApprover: boolean;
  leaseMs: number;
  /** Postponed work that is due goes before the changed items. */
  laterFirst: boolean;
}

/** Rank 0 has a place at once, and the rest get theirs from the lowest rank up. Empty for a subject that is in no pool. */
export type Membership = { pool: string; rank: number } | { pool?: undefined };

export interface TaskResult {
  /** Before the chat's next call. */
  waitMs: number;
  /** Set when the id needs more work. */
  againInMs?: number | undefined;
  /** The id is the lane's next task, whatever else is waiting. */
  keepsTurn?: boolean;
  membership?: Membership | undefined;
}

/** A summary waits this long after a change, so that a burst costs one edit. */
export const summaryDelayMs = ({ reconcileMs }: Windows) => 2 * reconcileMs;

const poolLimits = ({ windows }: Store) => ({ cardsPerPool: CARDS_PER_POOL, summaryDelayMs: summaryDelayMs(windows) });

const CHANGES_PER_BATCH = 100;

/** The oldest of the bot's changed items that are in no lane yet. `score` tells one change of an item from the next. */
export async function readChanges(store: Store, bot: string) {
  const flat = await store.read((redis) =>
    redis.zrange(store.key(`cards-owed:${bot}`), 0, String(CHANGES_PER_BATCH - 1), 'WITHSCORES'),
  );
  const changed = flat.flatMap((id, index) => (index % 2 === 0 ? { id, score: flat[index + 1] ?? '' } : []));
  return { changed, more: changed.length === CHANGES_PER_BATCH };
}

interface SubjectChange {
  subject: string;
  personality: string;
  /** Of each of its changed items, by id. */
  scores: Record<string, string>;
  /** Absent if the lane must work it out. */
  membership: Membership | undefined;
}

interface DispatchTerms {
  /** The users for each personality. */
  audiences: Record<string, string[]>;
  configured: string[];
  /** Also takes the first task of each lane that nobody is working on, which saves its card a write. */
  start: { holder: string; leaseMs: number } | undefined;
}

/** Returns the lanes that have work. */
export async function dispatch(store: Store, bot: string, changes: SubjectChange[], terms: DispatchTerms) {
  type Result = { users?: string[]; tasks: Record<string, NextTask> };
  const args = { bot, changes, ...terms, ...poolLimits(store) };
  const { users = [], tasks } = await store.run<Result>('cards/dispatch', args);
  return users.map((user) => ({ user, task: tasks[user] }));
}

export function takeTask(store: Store, lane: HeldLane, next: TaskTerms): Promise<NextTask> {
  return store.run('cards/next', { ...lane, next });
}

export async function extendLease(store: Store, { bot, user, holder }: HeldLane, ms: number): Promise<void> {
  await takeLease(store, { name: `cards:${bot}:${user}`, holder }, ms);
}

/** Releases the lane's lease. Given `next`, the same script takes the next task. */
export function finishTask(store: Store, lane: HeldLane, id: string, result: TaskResult, next?: TaskTerms) {
  return store.run<NextTask>('cards/done', { ...lane, id, ...result, ...poolLimits(store), next });
}

export async function readPool(store: Store, { bot, user }: CardLane, pool: string) {
  const key = store.key(`cards-group:${bot}:${user}:${pool}`);
  const [withCard, countWithout] = await store.read((redis) =>
    Promise.all([redis.zrangebyscore(key, 0, 0), redis.zcount(key, '(0', '+inf')]),
  );
  return { withCard, countWithout };
}

/** The bot becomes the item's card bot if it has none, or still has the one that it `replaces`. */
export async function markCardsPending(store: Store, bot: string, id: string, replaces?: string): Promise<void> {
  await store.run('cards/mark-pending', { bot, id, replaces });
}

/** Has some host that holds the bot check its lanes and its polling lease now. */
export function wakeCards(store: Store, bot: string): void {
  store.jobs.wake([markerOf({ kind: 'cards', bot, subject: '' })]);
}

// The cards that a bot owes, one lane for each approver. The marker stays in `owed` until every lane is empty, so the
// reconciler brings back whatever a dead host left.
import { markerOf } from '../jobs.ts';
import type { Store } from '../store.ts';

export interface CardLane {
  bot: string;
  user: string;
  /** Who takes the lane's turns here. */
  holder: string;
}

/** The sole right to call one approver's chat about one item. */
export interface Turn {
  id: string;
  stamp?: string;
  /** Other changed items are waiting, and any of them may need a new card. */
  othersFresh: boolean;
}

export interface TurnResult {
  /** Before the chat's next call. */
  waitMs: number;
  /** Set when the item needs another turn. */
  againInMs?: number | undefined;
}

export function nextTurn(
  store: Store,
  lane: CardLane,
  terms: { approvers: string[]; busyMs: number; laterFirst: boolean },
): Promise<Turn | { waitMs?: number }> {
  return store.run('cards/next', { ...lane, ...terms });
}

export async function endTurn(store: Store, lane: CardLane, { id, stamp }: Turn, result: TurnResult): Promise<void> {
  await store.run('cards/done', { ...lane, id, stamp, ...result });
}

/** The bot becomes the item's card bot if it has none, or still has the one that it `replaces`. */
export async function oweCards(store: Store, bot: string, id: string, replaces?: string): Promise<void> {
  await store.run('cards/owe', { bot, id, replaces });
}

/** Has some host that holds the bot look at its lanes and its lease now. */
export function wakeCards(store: Store, bot: string): void {
  store.jobs.wake([markerOf({ kind: 'cards', bot, subject: '' })]);
}

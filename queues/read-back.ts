// What a read-back needs from the store, on a platform whose messages carry no mark of the item that posted them.
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, RECENT_MESSAGE_IDS } from '../shared/limits.ts';
import type { PartRef } from '../shared/model/outcome.ts';
import { canonicalTarget } from '../shared/model/target.ts';
import type { Platform } from '../shared/platforms/platform.ts';
import { readItems } from './items.ts';
import { recentMessageIds } from './ledger.ts';
import type { Store } from './store.ts';

const KEEP_MS = 30 * DAY;
const POLL_MS = 100;

export type ReadBackRecords = ReturnType<typeof openReadBackRecords>;

/** The records of one unknown attempt. Every host and every look shares them. */
export function openReadBackRecords(
  store: Store,
  platform: Platform,
  { itemId, revision, part }: PartRef,
  attempt: number,
) {
  const notesKey = store.key(`read-back:${itemId}:${attempt}`);
  const targetOf = (chatId: string) => canonicalTarget(`${platform}:${chatId}`);

  async function hasOpenAttempt(chatIds: string[], startedBy: number): Promise<boolean> {
    const lanes = Object.entries(await store.read((redis) => redis.hgetall(store.key('busy-lanes'))));
    const targets = chatIds.map(targetOf);
    const inChat = lanes.filter(([lane]) => targets.includes(targetOf(lane.slice(lane.lastIndexOf(':') + 1))));
    const items = await readItems(
      store,
      inChat.map(([, id]) => id).filter((id) => id !== itemId),
    );
    return items.some((item) =>
      item?.attempts?.some(({ outcome, startedAt }) => outcome === 'open' && startedAt <= startedBy),
    );
  }

  return {
    now: () => store.now(),

    /** Waits for any other look at this attempt to end, since two at once would spend calls on the same ids. */
    async inTurn<Result>(signal: AbortSignal, look: () => Promise<Result>): Promise<Result> {
      const key = `${notesKey}:looking`;
      while (!(await store.read((redis) => redis.set(key, 1, 'PX', store.windows.platformCallMs, 'NX')))) {
        await sleep(POLL_MS, undefined, { signal });
      }
      try {
        return await look();
      } finally {
        await store.read((redis) => redis.del(key));
      }
    },

    /** The chat's latest receipts. Unless `complete`, there were earlier ones too. */
    async receiptsIn(chatId: string) {
      const receipts = await recentMessageIds(store, targetOf(chatId));
      return { receipts, complete: receipts.length < RECENT_MESSAGE_IDS };
    },

    async notes(): Promise<Record<string, unknown>> {
      const fields = await store.read((redis) => redis.hgetall(notesKey));
      return Object.fromEntries(Object.entries(fields).map(([name, json]) => [name, JSON.parse(json)]));
    },

    async note(name: string, value: unknown): Promise<void> {
      await store.read((redis) =>
        Promise.all([redis.hset(notesKey, name, JSON.stringify(value)), redis.pexpire(notesKey, KEEP_MS)]),
      );
    },

    /** Adds to a note that is a number, atomically, and returns the sum. */
    add: (name: string, amount: number) => store.read((redis) => redis.hincrby(notesKey, name, amount)),

    /** Waits for the outcome of other items' calls to these chats, if they began by `startedBy`. */
    async awaitOpenAttempts(chatIds: string[], startedBy: number, signal: AbortSignal): Promise<void> {
      while (await hasOpenAttempt(chatIds, startedBy)) await sleep(POLL_MS, undefined, { signal });
    },

    /** False if another part's read-back has taken the message, so that one message never settles two. */
    async takeMessage(chatId: string, messageId: number): Promise<boolean> {
      const key = store.key(`read-back-taken:${targetOf(chatId)}:${messageId}`);
      const taker = `${itemId}:${revision}:${part}`;
      await store.read((redis) => redis.set(key, taker, 'PX', KEEP_MS, 'NX'));
      return (await store.read((redis) => redis.get(key))) === taker;
    },
  };
}

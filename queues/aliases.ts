// Makes a Telegram chat's @name and its id one target. A draft to a known @name is stored under the id. This moves those
// that were stored before the id was known.

import { FINISHED_STATES, STATES, type State } from '../shared/model/life-cycle.ts';
import { repeatKeyOf } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { inBatches } from './archive/batches.ts';
import { forScript } from './index-walk.ts';
import { findRevisions, revisionsOf } from './items.ts';
import { allItems } from './listing.ts';
import type { Store } from './store.ts';

/** Each script then takes a few milliseconds. */
const ITEMS_PER_SCRIPT = 50;
const IN_LANE: State[] = ['approved', 'sending', 'unconfirmed'];

/** Two canonical targets. */
export interface Link {
  alias: string;
  target: string;
}

/** False if an attempt is open for one of them, in which case none was moved. */
async function moveItems(store: Store, link: Link, items: StoredItem[]): Promise<boolean> {
  const chat = link.target.slice(link.target.indexOf(':') + 1);
  for await (const batch of inBatches(items, ITEMS_PER_SCRIPT)) {
    const moves = await Promise.all(
      batch.map(async (item) => {
        const moved = { personality: item.personality, action: { ...item.action, canonicalChat: chat } };
        const revisions = await findRevisions(store, revisionsOf(item));
        return {
          id: item.id,
          repeatKeys: revisions.map((revision) => (revision ? repeatKeyOf(moved, revision) : false)),
        };
      }),
    );
    const { busy } = await store.run<{ busy?: true }>('move-to-chat', { alias: link.alias, chat, moves });
    if (busy) return false;
  }
  return true;
}

/**
 * Records which chat has the @name now, and moves its items. Safe to repeat, and to run on two hosts at once.
 * False if they cannot be moved until a platform call has ended.
 */
export async function linkAlias(store: Store, link: Link): Promise<boolean> {
  const { unmoved } = await store.run<{ unmoved: number }>('link-alias', {
    ...link,
    states: forScript({ states: STATES }).states,
  });
  if (unmoved > 0) {
    // The lane's head moves first, so that nothing behind it can be sent ahead of it.
    const queued: StoredItem[] = [];
    for await (const page of allItems(store, { states: IN_LANE, target: link.alias })) queued.push(...page);
    const position = ({ delivery }: StoredItem) => Number(delivery?.position ?? Number.MAX_SAFE_INTEGER);
    queued.sort((a, b) => position(a) - position(b));
    if (!(await moveItems(store, link, queued))) return false;
    const others = STATES.filter((state) => !IN_LANE.includes(state));
    for (const states of [others.filter((state) => !FINISHED_STATES.includes(state)), FINISHED_STATES]) {
      for await (const page of allItems(store, { states, target: link.alias })) await moveItems(store, link, page);
    }
  }
  await stopSeeking(store, link.alias);
  return true;
}

/** The @name has been linked, or is no chat's, so first posts to other chats need not wait to learn if it is theirs. */
export async function stopSeeking(store: Store, alias: string): Promise<void> {
  await store.read((redis) => redis.srem(store.key('unlinked-aliases'), alias));
}

// Decides what is on screen, given what was there and what is now true. No live update may break two rules:
// nothing at or above a card in use moves or changes, and a draft's text is replaced only when the person asks.

import { offeredActions } from '../../../shared/model/actions.ts';
import { isFinished } from '../card/item-status.ts';
import type { Entry } from './entry.ts';
import { sectionOf } from './sections.ts';

export interface Slot {
  entry: Entry;
  section: number;
}

interface CardUse {
  /** Under the pointer, focused or being typed in. */
  inUse: string[];
  /** Being typed in: it stays in its section, wherever its item goes. */
  typedIn: string[];
  /** The card whose latest version the person has asked for, or has made. */
  asked?: string | undefined;
}

/** How many slots, from the top, must stay as they are. */
export function heldCount(slots: Slot[], inUse: string[]): number {
  return slots.findLastIndex(({ entry }) => inUse.includes(entry.id)) + 1;
}

/** Whether showing `now` would replace a text that can still be decided. */
export function swapsText(shown: Entry, now: Entry): boolean {
  return now.items.some(
    (item, nth) => item.revision !== shown.items[nth]?.revision && !isFinished(item) && offeredActions(item).length > 0,
  );
}

/** Within a section, the cards that may move keep the order of `live`. */
export function arrange(slots: Slot[], live: Entry[], { inUse, typedIn, asked }: CardUse): Slot[] {
  const held = slots.slice(0, heldCount(slots, inUse));
  const lowest = held.at(-1)?.section ?? 0;
  const before = new Map(slots.map((slot) => [slot.entry.id, slot]));
  const heldIds = new Set(held.map(({ entry }) => entry.id));

  function slotFor(entry: Entry): Slot {
    const was = before.get(entry.id);
    const slot = { entry, section: sectionOf(entry.lead) };
    if (!was) return slot;
    const isAsked = entry.id === asked;
    if (typedIn.includes(entry.id)) return isAsked ? { entry, section: was.section } : was;
    // One that belongs above the held cards waits where it is, rather than vanish.
    return (swapsText(was.entry, entry) && !isAsked) || slot.section < lowest ? was : slot;
  }

  const liveIds = new Set(live.map(({ id }) => id));
  const stranded = slots.map(({ entry }) => entry).filter(({ id }) => typedIn.includes(id) && !liveIds.has(id));
  const rest = [...live, ...stranded]
    .filter(({ id }) => !heldIds.has(id))
    .map(slotFor)
    .filter(({ section }) => section >= lowest)
    .sort((a, b) => a.section - b.section);
  return [...held, ...rest];
}

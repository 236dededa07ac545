// Decides what is on screen, given what was there and what is now true. No live update may break two rules:
// nothing at or above a card in use moves or changes, and a draft's text is replaced only when the person asks.

import { offeredActions } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { SECTIONS, sectionOf } from './sections.ts';

export interface Slot {
  item: Item;
  section: number;
}

export interface CardUse {
  /** Under the pointer, focused or being typed in. */
  inUse: string[];
  /** Being typed in: it stays in its section, wherever its item goes. */
  typedIn: string[];
  /** The card whose latest version the person has asked for, or has made. */
  asked?: string | undefined;
}

/** How many slots, from the top, must stay as they are. */
export function heldCount(slots: Slot[], inUse: string[]): number {
  return slots.findLastIndex(({ item }) => inUse.includes(item.id)) + 1;
}

export function arrange(slots: Slot[], live: Item[], { inUse, typedIn, asked }: CardUse): Slot[] {
  const held = slots.slice(0, heldCount(slots, inUse));
  const lowest = held.at(-1)?.section ?? 0;
  const before = new Map(slots.map((slot, place) => [slot.item.id, { ...slot, place }]));
  const heldIds = new Set(held.map(({ item }) => item.id));

  function slotFor(item: Item): Slot {
    const was = before.get(item.id);
    const slot = { item, section: sectionOf(item.state) };
    if (!was) return slot;
    const isAsked = item.id === asked;
    if (typedIn.includes(item.id)) return { item: isAsked ? item : was.item, section: was.section };
    const swapsText = item.revision !== was.item.revision && offeredActions(item).length > 0;
    // One that belongs above the held cards waits where it is, rather than vanish.
    return (swapsText && !isAsked) || slot.section < lowest ? { item: was.item, section: was.section } : slot;
  }

  const placeOf = ({ item, section }: Slot) => {
    const was = before.get(item.id);
    return SECTIONS[section]?.isQueue && was?.section === section ? was.place : slots.length;
  };
  const liveIds = new Set(live.map(({ id }) => id));
  const stranded = slots.map(({ item }) => item).filter(({ id }) => typedIn.includes(id) && !liveIds.has(id));
  const rest = [...live, ...stranded]
    .filter(({ id }) => !heldIds.has(id))
    .map(slotFor)
    .filter(({ section }) => section >= lowest)
    .sort((a, b) => a.section - b.section || placeOf(a) - placeOf(b));
  return [...held, ...rest];
}

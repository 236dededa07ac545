import { useState } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import { useKept } from '../parts/use-kept.ts';
import { decidedTogether, type Entry } from './entry.ts';

/** The ticks on a page of cards. */
export interface Selection {
  /** The entries chosen for one decision on them all. */
  selected: string[];
  select(entryId: string, isSelected: boolean): void;
  clear(): void;
  /** The items that a decision on the entry is about: those at its step that the person has not left out. */
  included(entry: Entry): Item[];
  include(itemId: string, isIncluded: boolean): void;
}

const withOrWithout = (id: string, isIn: boolean) => (ids: string[]) => [
  ...ids.filter((one) => one !== id),
  ...(isIn ? [id] : []),
];

export function useSelection(): Selection {
  const [selected, setSelected] = useState<string[]>([]);
  // Kept after the decision on the others, and through a reload, so that a second click cannot approve what was left out.
  const [leftOut = [], setLeftOut] = useKept<string[]>('left-out');
  return {
    selected,
    select: (id, isSelected) => setSelected(withOrWithout(id, isSelected)),
    clear: () => setSelected([]),
    // A destination that is shown alone has no tick with which to put it back.
    included: (entry) => decidedTogether(entry).filter(({ id }) => entry.items.length === 1 || !leftOut.includes(id)),
    include: (id, isIncluded) => setLeftOut(withOrWithout(id, !isIncluded)(leftOut)),
  };
}

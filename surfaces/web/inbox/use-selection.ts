import { useState } from 'react';
import type { Item } from '../../../shared/model/item.ts';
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
  // Kept after the decision on the others, so that a second click cannot approve what was left out.
  const [leftOut, setLeftOut] = useState<string[]>([]);
  return {
    selected,
    select: (id, isSelected) => setSelected(withOrWithout(id, isSelected)),
    clear: () => setSelected([]),
    included: (entry) => decidedTogether(entry).filter(({ id }) => !leftOut.includes(id)),
    include: (id, isIncluded) => setLeftOut(withOrWithout(id, !isIncluded)),
  };
}

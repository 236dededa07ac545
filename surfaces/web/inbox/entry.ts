import type { Item } from '../../../shared/model/item.ts';
import { sectionOf } from './sections.ts';

/** What one card shows: an item, or all the items of a draft for several destinations. */
export interface Entry {
  /** The item's id, or the group's. */
  id: string;
  items: Item[];
  /** The item that most needs a person. It says which section the card is in. */
  lead: Item;
}

export function entryOf(items: Item[]): Entry {
  const lead = items.reduce((best, item) => (sectionOf(item) < sectionOf(best) ? item : best));
  return { id: (items.length > 1 && lead.groupId) || lead.id, items, lead };
}

/** The items that stand at the same step as the lead, and so can be decided with it. */
export function decidedTogether({ items, lead }: Entry): Item[] {
  return items.filter(({ state, scheduled }) => state === lead.state && scheduled === lead.scheduled);
}

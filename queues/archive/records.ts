// What a backup holds beside the audit log.
import type { Revision } from '../../shared/item.ts';
import type { StoredItem } from '../items.ts';

export const TABLES = ['pauses', 'seen-gated', 'gates', 'trust', 'keys'] as const;

/** Keys that lapse by themselves: Idempotency-Keys of proposals, those of decisions, and recently rejected, replaced or posted texts. */
export const REPEAT_GUARDS = ['idempotency', 'op', 'rejected', 'recent'] as const;

export interface TableEntry {
  table: (typeof TABLES)[number];
  field: string;
  value: string;
}

export interface RepeatGuard {
  key: string;
  value: string;
  until: number;
}

export interface ItemRecord {
  item: StoredItem;
  revisions: Omit<Revision, 'itemId'>[];
}

export type StoreRecord = { entry: TableEntry } | { guard: RepeatGuard } | ItemRecord;

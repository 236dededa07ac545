// What a backup holds beside the audit log.
import { repeatKeyOf, type StoredRevision } from '../../shared/model/revision.ts';
import type { StoredItem } from '../../shared/model/stored-item.ts';
import type { StoredFile } from '../files/stored-file.ts';
import { encodeRevision } from '../revision-row.ts';

/** In the order of a restore: removals come before the keys and people that they rule out. */
export const TABLES = [
  'pauses',
  'seen-gated',
  'gates',
  'rules',
  'trust',
  'removed-people',
  'keys',
  'intakes',
  'people',
  'ways-in',
  'revoked-keys',
] as const;

/** Keys that lapse by themselves: Idempotency-Keys of proposals, those of decisions, and recent rejections. */
export const REPEAT_GUARDS = ['idempotency', 'op', 'rejected'] as const;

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
  revisions: (StoredRevision & { revision: number })[];
}

export type FileRecord = { file: StoredFile } | { piece: string };

export type StoreRecord = { entry: TableEntry } | { guard: RepeatGuard } | ItemRecord | FileRecord;

/** The most that one script is given to store, in the unit of `weightOf`. */
export const BATCH_WEIGHT = 200_000;

/** An item's fields, indexes and row cost about as much as 2,000 characters of text. */
export function weightOf({ revisions }: ItemRecord): number {
  return revisions.reduce((sum, { source }) => sum + source.text.length, 2000);
}

/** A record as the scripts store it. A lost revision is stored empty, so that its item can still be shown and rejected. */
export function encodeRecord({ item, revisions }: ItemRecord) {
  const lost = {
    source: { text: item.action.kind === 'tool' ? 'null' : '' },
    hash: '',
    author: 'unknown',
    createdAt: item.updatedAt,
  };
  const byNumber = new Map(revisions.map(({ revision, ...stored }) => [revision, stored]));
  return {
    item,
    revisions: Array.from({ length: item.revision }, (_, index) => encodeRevision(byNumber.get(index + 1) ?? lost)),
    earlierTexts: revisions.filter(({ revision }) => revision < item.revision).map((one) => repeatKeyOf(item, one)),
  };
}

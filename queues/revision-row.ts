// How a revision lies in Redis: a JSON list of the fields that every one has, and then any others by name.
import type { NewRevision, StoredRevision } from '../shared/model/revision.ts';
import type { Source } from '../shared/model/source.ts';
import { unlessEmpty } from '../shared/model/stored-item.ts';
import { parseStored } from './parse-stored.ts';

type Others = Omit<StoredRevision, 'createdAt' | 'hash' | 'source'> & { options?: Omit<Source, 'text'> };
type Row = [createdAt: number, hash: string, text: string, others?: Others];

/** `save_revision` in lua/parts/item.lua puts the store's time in place of the 0. */
export function encodeRevision(revision: NewRevision['revision'] & { createdAt?: number }): string {
  const { createdAt = 0, hash, source, ...fields } = revision;
  const { text, ...options } = source;
  const others = unlessEmpty({ ...fields, options: unlessEmpty(options) });
  return JSON.stringify([createdAt, hash, text, ...(others ? [others] : [])]);
}

export function decodeRevision(json: string | null): StoredRevision | undefined {
  return parseStored(json, ([createdAt, hash, text, { options, ...fields } = {}]: Row) =>
    typeof createdAt === 'number' && typeof text === 'string'
      ? { ...fields, createdAt, hash, source: { text, ...options } }
      : undefined,
  );
}

// The small tables that operators keep: pauses, trusted scopes, tool gates and keys.
import type { AuditCode } from '../shared/audit/codes.ts';
import type { AuditRow } from '../shared/audit/row.ts';
import { actorOf } from '../shared/principal.ts';
import type { Request } from './outbox.ts';
import type { Store } from './store.ts';

type Table = 'pauses' | 'trust' | 'gates' | 'rules' | 'keys' | 'intakes' | 'people';

interface Entry {
  table: Table;
  field: string;
  /** Absent removes the entry. An object is stored as JSON, with the time as `at`. */
  value?: string | object;
  onlyIfAbsent?: boolean;
  alsoRemoveFrom?: 'streaks';
  /** A table that keeps when each entry was removed. */
  recordRemovalIn?: 'revoked-keys';
  code: AuditCode;
  cause: string;
  about?: Pick<AuditRow, 'personalityId' | 'botKey' | 'platform' | 'chatId'>;
}

/** Changes an entry and audits it, in one write. False if it was so already. */
export async function setEntry({ store, principal }: Request, entry: Entry): Promise<boolean> {
  return (await store.commit<{ changed: boolean }>('set-entry', { ...entry, actor: actorOf(principal) })).changed;
}

export async function readTable(store: Store, table: Table): Promise<[field: string, value: string][]> {
  const entries = Object.entries(await store.read((redis) => redis.hgetall(store.key(table))));
  return entries.sort(([a], [b]) => (a < b ? -1 : 1));
}

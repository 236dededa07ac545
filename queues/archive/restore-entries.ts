// A backup cannot know what was revoked after it was made. So what closes the gate always comes back, and what opens
// it (a key, a person, a trusted scope, an ungated tool) only when asked for.
import type { AuditCode } from '../../shared/audit/codes.ts';
import { actorOf } from '../../shared/principal.ts';
import type { Request } from '../outbox.ts';
import { inBatches } from './batches.ts';
import type { RepeatGuard, TableEntry } from './records.ts';

const GUARDS_PER_WRITE = 500;
const GIVE_ACCESS: TableEntry['table'][] = ['keys', 'intakes', 'trust', 'people'];

const KINDS: Record<TableEntry['table'], { code: AuditCode; noun: string }> = {
  pauses: { code: 'outbox.pause', noun: 'pause on' },
  'seen-gated': { code: 'admin.gate', noun: 'gate of personality' },
  gates: { code: 'admin.gate', noun: 'gate of tool' },
  trust: { code: 'trust.promote', noun: 'trusted scope' },
  keys: { code: 'admin.key', noun: 'key' },
  intakes: { code: 'admin.key', noun: 'intake address' },
  people: { code: 'admin.person', noun: 'person' },
  'ways-in': { code: 'admin.person', noun: 'way in' },
  'revoked-keys': { code: 'admin.key', noun: 'revocation of key' },
};

export interface EntriesRestored {
  restored: string[];
  /** Those that open the gate, and were not asked for. */
  withheld: string[];
}

export async function restoreEntries(
  { store, principal }: Request,
  entries: AsyncIterable<TableEntry>,
  withAccess: boolean,
): Promise<EntriesRestored> {
  const done: EntriesRestored = { restored: [], withheld: [] };
  for await (const entry of entries) {
    const { table, field, value } = entry;
    if (await store.read((redis) => redis.hexists(store.key(table), field))) continue;
    const ungates = table === 'gates' && value === 'open';
    const name = `${ungates ? 'ungated tool' : KINDS[table].noun} ${field}`;
    if (!withAccess && (ungates || GIVE_ACCESS.includes(table))) {
      done.withheld.push(name);
      continue;
    }
    const row = { code: KINDS[table].code, cause: `restored the ${name}`, actor: actorOf(principal) };
    await store.commit('set-entry', { ...entry, ...row, onlyIfAbsent: true });
    done.restored.push(name);
  }
  return done;
}

export async function restoreGuards({ store }: Request, all: AsyncIterable<RepeatGuard>): Promise<void> {
  for await (const guards of inBatches(all, GUARDS_PER_WRITE)) await store.commit('archive/restore-guards', { guards });
}

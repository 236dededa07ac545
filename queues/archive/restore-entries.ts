// A backup cannot know what was revoked after it was made. So what closes the gate always comes back, and what opens
// it (a key, a person, a trusted scope, an ungated tool, an allow rule) only when asked for. A person whom this
// store knows to have been removed never does.
import type { AuditCode } from '../../shared/audit/codes.ts';
import { actorOf } from '../../shared/principal.ts';
import { readPerson } from '../access/identity.ts';
import { writePerson } from '../access/people.ts';
import type { Request } from '../outbox.ts';
import type { Store } from '../store.ts';
import { inBatches } from './batches.ts';
import type { RepeatGuard, TableEntry } from './records.ts';

const GUARDS_PER_WRITE = 500;
const GIVE_ACCESS: TableEntry['table'][] = ['keys', 'intakes', 'trust', 'people'];

const KINDS: Record<TableEntry['table'], { code: AuditCode; noun: string }> = {
  pauses: { code: 'outbox.pause', noun: 'pause on' },
  'seen-gated': { code: 'admin.gate', noun: 'gate of personality' },
  gates: { code: 'admin.gate', noun: 'gate of tool' },
  rules: { code: 'admin.gate', noun: 'rule' },
  trust: { code: 'trust.promote', noun: 'trusted scope' },
  keys: { code: 'admin.key', noun: 'key' },
  intakes: { code: 'admin.key', noun: 'intake address' },
  people: { code: 'admin.person', noun: 'person' },
  'removed-people': { code: 'admin.person', noun: 'removal of person' },
  'ways-in': { code: 'admin.person', noun: 'block on' },
  'revoked-keys': { code: 'admin.key', noun: 'revocation of key' },
};

export interface EntriesRestored {
  restored: string[];
  /** Those that open the gate, and were not asked for. */
  withheld: string[];
  /** People who have been removed since, with their keys, and people whose way in is now another's. */
  superseded?: string[];
}

async function isOfRemovedPerson(store: Store, { table, field, value }: TableEntry): Promise<boolean> {
  if (table !== 'people' && table !== 'keys') return false;
  const { at, person = table === 'people' && field } = JSON.parse(value);
  const removedAt = person && (await store.read((redis) => redis.hget(store.key('removed-people'), person)));
  return Boolean(removedAt) && at <= Number(removedAt);
}

export async function restoreEntries(
  request: Request,
  entries: AsyncIterable<TableEntry>,
  withAccess: boolean,
): Promise<EntriesRestored> {
  const { store, principal } = request;
  const done: EntriesRestored = { restored: [], withheld: [] };
  for await (const entry of entries) {
    const { table, field, value } = entry;
    if (await store.read((redis) => redis.hexists(store.key(table), field))) continue;
    const ungates = table === 'gates' && value === 'open';
    const allows = table === 'rules' && JSON.parse(value).effect === 'allow';
    const name = `${ungates ? 'ungated tool' : KINDS[table].noun} ${field}`;
    // A way in comes back with its person. Without them it leads to nobody, so that a config file cannot let it in.
    if (table === 'ways-in' && (await readPerson(store, value))) continue;
    const supersede = () => {
      done.superseded = [...(done.superseded ?? []), name];
    };
    if (await isOfRemovedPerson(store, entry)) {
      supersede();
      continue;
    }
    if (!withAccess && (ungates || allows || GIVE_ACCESS.includes(table))) {
      done.withheld.push(name);
      continue;
    }
    const row = { code: KINDS[table].code, cause: `restored the ${name}`, actor: actorOf(principal) };
    const { refusal }: { refusal?: string } =
      table === 'people'
        ? await writePerson(request, { id: field, person: JSON.parse(value), cause: row.cause })
        : await store.commit('set-entry', {
            ...entry,
            ...row,
            ...(table === 'ways-in' && { value: '' }),
            onlyIfAbsent: true,
          });
    if (refusal) supersede();
    else done.restored.push(name);
  }
  return done;
}

export async function restoreGuards({ store }: Request, all: AsyncIterable<RepeatGuard>): Promise<void> {
  for await (const guards of inBatches(all, GUARDS_PER_WRITE)) await store.commit('archive/restore-guards', { guards });
}

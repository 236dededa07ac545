// A key is `ethos_<name>_<secret>`. Only its digest is stored, under its name, and every request looks it
// up, so a revoked key stops working at once on every host.
import { randomBytes } from 'node:crypto';
import { sha256 } from '../../shared/content-hash.ts';
import { OutboxError } from '../../shared/errors.ts';
import { MINUTE, SECOND } from '../../shared/limits.ts';
import { type Person, personId, principalVia } from '../../shared/model/person.ts';
import { isPerson, KEY_SHAPE, type KeyRole, type Principal } from '../../shared/principal.ts';
import type { Handler, Request } from '../outbox.ts';
import type { Store } from '../store.ts';
import { readTable, setEntry } from '../tables.ts';
import { actingAs, announceAccessChange, earliest, readPeople, readPerson } from './identity.ts';
import { unknownPersonalities } from './unknown-personalities.ts';

const WHOLE_KEY = new RegExp(`^${KEY_SHAPE.source}$`);

interface StoredKey {
  digest: string;
  role: KeyRole;
  personalities?: string[];
  /** The id of the person whose way in it is. */
  person?: string;
  at: number;
  expiresAt?: number;
  /** By the clock of the host that noted it. */
  usedAt?: number;
}

/** Stands for a key without being one, so that a session can die with it. */
export interface KeyProof {
  name: string;
  digest: string;
}

export const newKey = (name: string) => `ethos_${name}_${randomBytes(24).toString('hex')}`;

export function proofOf(key: string): KeyProof {
  return { name: WHOLE_KEY.exec(key)?.[1] ?? '', digest: sha256(key) };
}

/** At most one write a minute for each key. A store that cannot take it must not lock the key out. */
async function noteUse(store: Store, name: string, json: string, stored: StoredKey): Promise<void> {
  const usedAt = Date.now();
  if (usedAt - (stored.usedAt ?? 0) < MINUTE) return;
  await store.run('key-used', { name, expected: json, value: JSON.stringify({ ...stored, usedAt }) }).catch(() => {});
}

export async function principalOf(store: Store, { name, digest }: KeyProof): Promise<Principal> {
  const json = name && (await store.read((redis) => redis.hget(store.key('keys'), name)));
  const stored: StoredKey | undefined = json ? JSON.parse(json) : undefined;
  if (!json || stored?.digest !== digest) {
    throw new OutboxError(
      'UNAUTHENTICATED',
      'The key is unknown or revoked. An operator makes one with `ethos key create`.',
    );
  }
  if (stored.expiresAt !== undefined && stored.expiresAt <= (await store.now())) {
    const when = new Date(stored.expiresAt).toISOString();
    throw new OutboxError(
      'UNAUTHENTICATED',
      `The key expired at ${when}. An operator makes another with \`ethos key create\`.`,
    );
  }
  const way = {
    name: `key:${name}`,
    role: stored.role,
    ...(stored.personalities && { personalities: stored.personalities }),
  };
  const principal = stored.person ? await actingAs(store, stored.person, way, stored.at) : way;
  await noteUse(store, name, json, stored);
  return principal;
}

export const whoami: Handler<'whoami'> = async ({ principal }) => principal;

export async function readKeys(store: Store) {
  return (await readTable(store, 'keys')).map(([name, json]) => {
    const { role, personalities, person, at, expiresAt, usedAt }: StoredKey = JSON.parse(json);
    return { name, role, personalities, person, createdAt: at, expiresAt, usedAt };
  });
}

/** Each key as it works now: a person's has no more rights than they have, and ends when their access does. */
export const keys: Handler<'keys'> = async ({ store }) => {
  const [stored, people] = await Promise.all([readKeys(store), readPeople(store)]);
  const byId = new Map(people.map((person) => [personId(person.name), person]));
  return {
    keys: stored.map((key) => {
      const owner = key.person && byId.get(key.person);
      if (!owner) return key;
      const { role, personalities } = principalVia(owner, key);
      return { ...key, role, personalities, expiresAt: earliest(key.expiresAt, owner.until) };
    }),
  };
};

async function personFor({ store }: Request, name: string | undefined, role: KeyRole): Promise<Person | undefined> {
  if (name === undefined) return undefined;
  if (!isPerson({ name, role }))
    throw new OutboxError('INVALID_INPUT', "Only an approver or admin key can be a person's.");
  const person = await readPerson(store, name);
  if (person) return person;
  throw new OutboxError('NOT_FOUND', `There is no person named "${name}". Add them first, with \`ethos people add\`.`);
}

function checkPersonalities(role: KeyRole, { length }: string[]): void {
  const problems: Partial<Record<KeyRole, string | false>> = {
    agent: length !== 1 && 'An agent key speaks for exactly one personality: name it with --personality.',
    admin: length > 0 && 'An admin key cannot be limited to some personalities. Use the approver role.',
    monitor: length > 0 && 'A monitor key reads the whole fleet, and cannot be limited to some personalities.',
  };
  if (problems[role]) throw new OutboxError('INVALID_INPUT', problems[role]);
}

export const createKey: Handler<'createKey'> = async (request, { name, role, expiresInSeconds, ...input }) => {
  const personalities = [...new Set(input.personalities)];
  checkPersonalities(role, personalities);
  const person = await personFor(request, input.person, role);
  const key = newKey(name);
  const value = {
    digest: sha256(key),
    role,
    person: person && personId(person.name),
    personalities: personalities.length > 0 ? personalities : undefined,
    expiresAt: expiresInSeconds && (await request.store.now()) + expiresInSeconds * SECOND,
  };
  const cause = `created the ${role} key ${name}${person ? ` for ${person.name}` : ''}`;
  const warnings = personalities.length > 0 ? unknownPersonalities(request.config.current(), personalities) : [];
  if (await setEntry(request, { table: 'keys', field: name, value, onlyIfAbsent: true, code: 'admin.key', cause }))
    return { key, ...(warnings.length > 0 && { warnings }) };
  throw new OutboxError('CONFLICT', `There is already a key named "${name}". Revoke it first, or choose another name.`);
};

export function removeKey(request: Request, name: string): Promise<boolean> {
  const cause = `revoked the key ${name}`;
  return setEntry(request, { table: 'keys', field: name, recordRemovalIn: 'revoked-keys', code: 'admin.key', cause });
}

export const revokeKey: Handler<'revokeKey'> = async (request, { name }) => {
  if (!(await removeKey(request, name))) throw new OutboxError('NOT_FOUND', `There is no key named "${name}".`);
  await announceAccessChange(request.store);
  const [{ voidVotes }, { revokeLapsedTrust }] = await Promise.all([import('./void-votes.ts'), import('../trust.ts')]);
  const voided = await voidVotes(request, ({ by, via = by }) => via === `key:${name}`);
  const warnings = await revokeLapsedTrust(request);
  return { revoked: name, voided, ...(warnings.length > 0 && { warnings }) };
};

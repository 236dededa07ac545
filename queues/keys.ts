// A key is `ethos_<name>_<secret>`. Only its digest is stored, under its name, and every request looks it
// up, so a revoked key stops working at once on every host.
import { randomBytes } from 'node:crypto';
import { sha256 } from '../shared/content-hash.ts';
import { OutboxError } from '../shared/errors.ts';
import type { KeyRole, Principal } from '../shared/principal.ts';
import type { Handler } from './outbox.ts';
import type { Store } from './store.ts';
import { readTable, setEntry } from './tables.ts';

interface StoredKey {
  digest: string;
  role: KeyRole;
  personalities?: string[];
  at: number;
}

/** Stands for a key without being one, so that a session can die with it. */
export interface KeyProof {
  name: string;
  digest: string;
}

export function proofOf(key: string): KeyProof {
  return { name: /^ethos_([\w.-]{1,64})_[0-9a-f]{48}$/.exec(key)?.[1] ?? '', digest: sha256(key) };
}

export async function principalOf(store: Store, { name, digest }: KeyProof): Promise<Principal> {
  const json = name && (await store.read((redis) => redis.hget(store.key('keys'), name)));
  const stored: StoredKey | undefined = json ? JSON.parse(json) : undefined;
  if (stored?.digest !== digest) {
    throw new OutboxError(
      'UNAUTHENTICATED',
      'The key is unknown or revoked. An operator makes one with `ethos key create`.',
    );
  }
  return {
    name: `key:${name}`,
    role: stored.role,
    ...(stored.personalities && { personalities: stored.personalities }),
  };
}

export const whoami: Handler<'whoami'> = async ({ principal }) => principal;

export const keys: Handler<'keys'> = async ({ store }) => ({
  keys: (await readTable(store, 'keys')).map(([name, json]) => {
    const { role, personalities, at }: StoredKey = JSON.parse(json);
    return { name, role, personalities, createdAt: at };
  }),
});

export const createKey: Handler<'createKey'> = async (request, { name, role, personalities: given = [] }) => {
  const personalities = [...new Set(given)];
  if (role === 'agent' && personalities.length !== 1) {
    throw new OutboxError(
      'INVALID_INPUT',
      'An agent key speaks for exactly one personality: name it with --personality.',
    );
  }
  if (role === 'admin' && personalities.length > 0) {
    throw new OutboxError(
      'INVALID_INPUT',
      'An admin key cannot be limited to some personalities. Use the approver role.',
    );
  }
  const key = `ethos_${name}_${randomBytes(24).toString('hex')}`;
  const value = { digest: sha256(key), role, personalities: personalities.length > 0 ? personalities : undefined };
  const cause = `created the ${role} key ${name}`;
  if (await setEntry(request, { table: 'keys', field: name, value, onlyIfAbsent: true, code: 'admin.key', cause }))
    return { key };
  throw new OutboxError('CONFLICT', `There is already a key named "${name}". Revoke it first, or choose another name.`);
};

export const revokeKey: Handler<'revokeKey'> = async (request, { name }) => {
  if (await setEntry(request, { table: 'keys', field: name, code: 'admin.key', cause: `revoked the key ${name}` }))
    return { revoked: name };
  throw new OutboxError('NOT_FOUND', `There is no key named "${name}".`);
};

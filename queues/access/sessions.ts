// Sign-ins to the pane, and the one-time codes that open one. They live in Redis, so any host honours them, and only
// under their digests, so a copy of the store signs nobody in.
import { randomBytes } from 'node:crypto';
import { sha256 } from '../../shared/content-hash.ts';
import { OutboxError } from '../../shared/errors.ts';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { isPerson, type Principal } from '../../shared/principal.ts';
import type { Store } from '../store.ts';
import { announceAccessChange, principalOfWay } from './identity.ts';
import { type KeyProof, principalOf } from './keys.ts';

export const LIFETIME_MS = { login: 10 * MINUTE, session: 7 * DAY } as const;

type Kind = keyof typeof LIFETIME_MS;

/** A key, or the email address of a single sign-on, is looked up again on every request. The operator has neither: they could reach Redis. */
type Holder = { proof: KeyProof } | { way: string; since: number } | { operator: Principal };

interface Grant {
  holder: Holder;
  expiresAt: number;
  /** Ending every session starts a new epoch. */
  epoch: string | null;
}

const keyOf = (store: Store, kind: Kind, secret: string) => store.key(`${kind}:${sha256(secret)}`);
const readEpoch = (store: Store) => store.read((redis) => redis.get(store.key('session-epoch')));

async function personOf(store: Store, holder: Holder): Promise<Principal> {
  if ('way' in holder) {
    const person = await principalOfWay(store, holder.way, holder.since);
    if (person) return person;
    throw new OutboxError(
      'UNAUTHENTICATED',
      'No person has this email address. An admin adds it with `ethos people add`.',
    );
  }
  const principal = 'proof' in holder ? await principalOf(store, holder.proof) : holder.operator;
  if (isPerson(principal)) return principal;
  throw new OutboxError(
    'FORBIDDEN',
    `Only an approver or admin key can sign in to the pane; this one's role is ${principal.role}.`,
  );
}

async function grant(store: Store, kind: Kind, holder: Holder): Promise<string> {
  const [now, epoch] = await Promise.all([store.now(), readEpoch(store), personOf(store, holder)]);
  const secret = randomBytes(32).toString('base64url');
  const value: Grant = { holder, expiresAt: now + LIFETIME_MS[kind], epoch };
  await store.run('set-grant', {
    key: keyOf(store, kind, secret),
    value: JSON.stringify(value),
    ms: LIFETIME_MS[kind],
  });
  return secret;
}

async function holderOf(store: Store, kind: Kind, secret: string): Promise<Holder | undefined> {
  const [json, epoch, now] = await Promise.all([
    store.read((redis) => redis.get(keyOf(store, kind, secret))),
    readEpoch(store),
    store.now(),
  ]);
  const found: Grant | undefined = json ? JSON.parse(json) : undefined;
  return found && found.epoch === epoch && now < found.expiresAt ? found.holder : undefined;
}

export function createLoginCode(store: Store, holder: Holder): Promise<string> {
  return grant(store, 'login', holder);
}

/** Of two requests with one code, only the one that deletes it gets the holder. */
export async function redeemLoginCode(store: Store, code: string): Promise<Holder> {
  const holder = await holderOf(store, 'login', code);
  if (holder && (await store.read((redis) => redis.del(keyOf(store, 'login', code))))) return holder;
  throw new OutboxError(
    'UNAUTHENTICATED',
    'This link was used already, or has expired. `ethos login` prints a new one.',
  );
}

/** Returns the token for the cookie. */
export function openSession(store: Store, holder: Holder): Promise<string> {
  return grant(store, 'session', holder);
}

export async function principalOfSession(store: Store, token: string): Promise<Principal> {
  const holder = await holderOf(store, 'session', token);
  if (holder) return personOf(store, holder);
  throw new OutboxError('UNAUTHENTICATED', 'This sign-in has ended. Sign in again with a key, or with `ethos login`.');
}

export async function endSession(store: Store, token: string): Promise<void> {
  await store.read((redis) => redis.del(keyOf(store, 'session', token)));
}

/** Unused links end too. */
export async function endAllSessions(store: Store): Promise<void> {
  await store.commit('set-grant', { key: store.key('session-epoch'), value: randomBytes(8).toString('hex') });
  await announceAccessChange(store);
}

import { OutboxError } from './errors.ts';
import { SLUG, SLUG_RULE } from './limits.ts';

/** The roles that work with items. A `monitor` reads only metrics and status. */
export const ITEM_ROLES = ['agent', 'host', 'approver', 'admin'] as const;

export const KEY_ROLES = [...ITEM_ROLES, 'monitor'] as const;

export type KeyRole = (typeof KEY_ROLES)[number];

/** `ethos_<name>_<secret>`, with the name captured. Looking a key up, redacting one and warning of one all go by this. */
export const KEY_SHAPE = /ethos_([\w.-]{1,128})_[0-9a-f]{48}/;

/** Who is acting. It comes from a key, a platform's user id or the OS user, never from a request's fields. */
export interface Principal {
  /** A person's name; or, linked to nobody, `key:<name>`, `telegram:<user id>` or `cli:<os user>`. */
  name: string;
  /** For a person: their id, and the way that they came in. */
  person?: string;
  via?: string;
  role: KeyRole;
  /** The only personalities it may see. An agent has exactly one; absent means all. */
  personalities?: string[];
}

export function actorOf({ name, role, person, via }: Principal) {
  return { name, role, person, via };
}

export function isPerson({ role }: Principal): boolean {
  return role === 'approver' || role === 'admin';
}

export function maySee({ personalities }: Principal, personality: string): boolean {
  return !personalities || personalities.includes(personality);
}

/** A row about no personality, such as a pause or a key, is for those who see them all. */
export function maySeeRow(principal: Principal, { personalityId }: { personalityId?: string | undefined }): boolean {
  return maySee(principal, personalityId ?? '');
}

/** The personalities that a list may cover; nothing means all of them. */
export function visiblePersonalities(principal: Principal, asked: string | undefined): string[] | undefined {
  if (asked === undefined) return principal.personalities;
  if (maySee(principal, asked)) return [asked];
  throw new OutboxError('FORBIDDEN', `This key is not for the personality "${asked}".`);
}

/** Whom a proposal is made as. Only a host, whose code the model cannot steer, may say so or state the turn's origin. */
export function producerOf(
  principal: Principal,
  stated: { personality?: string | undefined; origin?: string | undefined },
): string {
  if (principal.role === 'agent' && (stated.personality !== undefined || stated.origin !== undefined)) {
    throw new OutboxError(
      'FORBIDDEN',
      'Only a host key may set "personality" or "origin". Leave them out. Nothing was queued.',
    );
  }
  const [personality, ...others] = visiblePersonalities(principal, stated.personality) ?? [];
  if (personality === undefined || others.length > 0) {
    throw new OutboxError('INVALID_INPUT', 'personality: a host key must say which personality is sending.');
  }
  if (!SLUG.test(personality)) throw new OutboxError('INVALID_INPUT', `personality: ${SLUG_RULE}.`);
  return personality;
}

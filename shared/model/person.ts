// A person is one name for any number of ways in: keys, chat ids and an email address.
import type { Principal } from '../principal.ts';

export interface Person {
  name: string;
  role: 'approver' | 'admin';
  /** The only personalities that they may decide for; absent means all. */
  personalities?: string[] | undefined;
  /** When their access ends. */
  until?: number | undefined;
  /** `telegram:5002`, `slack:U0123`, `email:ann@example.com`. A key names its person itself. */
  ways?: string[] | undefined;
  /** When they were added. A vote from before that was another person's of the same name. */
  at: number;
}

export interface Vote {
  /** A person's name, or an identity that is linked to nobody. */
  by: string;
  /** For a person: their id, and the way that they came in. */
  person?: string;
  via?: string;
  at: number;
}

/** What a personality's policy asks for, beyond any one approval. */
export interface Quorum {
  /** How many different people, the required ones included. */
  approvals: number;
  /** People's ids. */
  required?: string[] | undefined;
}

/** `Ann Lee` is `ann-lee`, which is how a config file names her. */
export function personId(name: string): string {
  return name.normalize('NFC').trim().toLowerCase().replace(/\s+/g, '-');
}

export function mayDecide({ personalities, until }: Person, personality: string, now: number): boolean {
  return now < (until ?? Number.POSITIVE_INFINITY) && (personalities?.includes(personality) ?? true);
}

/** The person as they act through one way in, with no more rights than either has. */
export function principalVia(person: Person, way: Principal): Principal {
  const shared = person.personalities?.filter((id) => way.personalities?.includes(id) ?? true);
  const personalities = shared ?? way.personalities;
  return {
    name: person.name,
    person: personId(person.name),
    via: way.name,
    role: way.role === 'admin' ? person.role : way.role,
    ...(personalities && { personalities }),
  };
}

export function stricterQuorum(a: Quorum | undefined, b: Quorum | undefined): Quorum | undefined {
  if (!a || !b) return a ?? b;
  const required = [...new Set([...(a.required ?? []), ...(b.required ?? [])])];
  return {
    approvals: Math.max(a.approvals, b.approvals, required.length),
    required: required.length > 0 ? required : undefined,
  };
}

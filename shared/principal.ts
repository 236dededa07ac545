export const KEY_ROLES = ['agent', 'host', 'approver', 'admin'] as const;

export type KeyRole = (typeof KEY_ROLES)[number];

/** Who is acting. It comes from a key, a platform's user id or the OS user, never from a request's fields. */
export interface Principal {
  /** As the audit log records it: `key:<name>`, `telegram:<user id>`, `cli:<os user>`. */
  name: string;
  role: KeyRole;
  /** The only personalities it may see. An agent has exactly one; absent means all. */
  personalities?: string[];
}

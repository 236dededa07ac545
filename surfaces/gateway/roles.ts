const NAMES = ['api', 'reviewer', 'publisher', 'reconciler', 'notifier', 'cards', 'webhooks'] as const;

export type Role = (typeof NAMES)[number];

export const ALL_ROLES: Role[] = [...NAMES];

/** The roles that need no bot token. */
export const TOKENLESS_ROLES: Role[] = ['api', 'reviewer', 'reconciler', 'webhooks'];

export function uncoveredRoles(hosts: { live: boolean; roles: string[] }[]): Role[] {
  return ALL_ROLES.filter((role) => !hosts.some(({ live, roles }) => live && roles.includes(role)));
}

/** Where the `api` role listens. */
export interface Listen {
  host: string;
  port: number;
}

/** Where mail is taken, and the PEM files for its TLS. */
export interface SmtpListen extends Listen {
  certFile?: string;
  keyFile?: string;
}

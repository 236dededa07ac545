// What the pane and the server agree on, beside the API.
import type { Principal } from '../../shared/principal.ts';

export const SESSION_PATH = '/session';
export const LOGIN_CODES_PATH = '/session/codes';
export const EVENTS_PATH = '/events';
/** The code follows in the fragment, which a browser never sends. */
export const LOGIN_PATH = '/login';

/** Tabs share one cookie, so each says here whom it shows as signed in, and the server refuses it under any other. */
export const IDENTITY_HEADER = 'x-ethos-identity';

export function identityOf({ name, role }: Principal): string {
  return `${role} ${encodeURIComponent(name)}`;
}

export interface Session {
  principal: Principal;
  /** Those that this host's config names and the principal may see. */
  personalities: string[];
}

export interface LoginCode {
  code: string;
  /** Whom it signs in. */
  name: string;
  webUrl?: string | undefined;
}

// What the pane and the server agree on, beside the API.
import type { Principal } from '../../shared/principal.ts';

export const SESSION_PATH = '/session';
export const LOGIN_CODES_PATH = '/session/codes';
export const SIGN_IN_METHODS_PATH = '/session/methods';
export const OIDC_PATH = '/session/oidc';
export const OIDC_CALLBACK_PATH = '/session/oidc/callback';
export const EVENTS_PATH = '/events';
/** The code follows in the fragment, which a browser never sends. */
export const LOGIN_PATH = '/login';

/** Tabs share one cookie, so each says here whom it shows as signed in, and the server refuses it under any other. */
export const IDENTITY_HEADER = 'x-ethos-identity';

export function identityOf({ name, role }: Principal): string {
  return `${role} ${encodeURIComponent(name)}`;
}

export interface SignInMethods {
  /** Where single sign-on starts, if it is set up. */
  oidcUrl?: string | undefined;
}

/** A failed single sign-on comes back as `?sso=<name>`. Only a name travels, so no link can put words on the page. */
export const OIDC_FAILURES = {
  stale: 'That sign-in was not started in this browser, or has run out. Try again.',
  refused:
    'The identity provider did not sign you in. Try again; an admin can find the cause in the log of the gateway.',
  unreachable: 'The identity provider could not be used. An admin can find the cause in the log of the gateway.',
  unverified: 'The identity provider has no verified email address for you. Verify it there, then try again.',
  unknown: 'Your email address is not that of a person who may decide here. Ask an admin to add you.',
};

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

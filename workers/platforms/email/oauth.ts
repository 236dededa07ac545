// OAuth 2 for SMTP. nodemailer caches the access token and speaks XOAUTH2. The token is requested here, because
// nodemailer's own request ignores the network proxy and lacks the client-credentials grant that Microsoft 365 uses.
import { unescape as percentDecode } from 'node:querystring';
import XOAuth2 from 'nodemailer/lib/xoauth2';
import { z } from 'zod';
import type { Credentials } from '../../../shared/config/config.ts';
import { SECOND } from '../../../shared/limits.ts';
import { isLoopback } from '../../../shared/proxy.ts';
import { networkFetch } from '../../network.ts';
import { badToken, type Failure, transportFailure } from '../failure.ts';
import type { Login } from './login.ts';
import { quotable } from './quotable.ts';

type Settings = NonNullable<Credentials['email']['oauth']>;

const LABEL = 'the OAuth token endpoint';
const TOKEN_REQUEST_MS = 15 * SECOND;
/** A token is replaced this long before it expires, so that it cannot run out on its way to the server. */
const EXPIRY_MARGIN_MS = 60 * SECOND;

const replySchema = z
  .object({
    access_token: z.string(),
    expires_in: z.coerce.number(),
    refresh_token: z.string(),
    error: z.string(),
    error_description: z.string(),
  })
  .partial();

/** No token was had, so no mail was sent. */
export class TokenError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.cause);
    this.failure = failure;
  }
}

/** Google is assumed only for Google's own servers, so that another provider's secrets never go there by omission. */
export function tokenEndpoint({ tokenUrl, tenant, scope, refreshToken }: Settings, server: URL) {
  if (tenant) {
    return {
      url: tokenUrl ?? `https://login.microsoftonline.com/${encodeURIComponent(tenant)}/oauth2/v2.0/token`,
      scope:
        scope ??
        (refreshToken
          ? 'https://outlook.office.com/SMTP.Send offline_access'
          : 'https://outlook.office365.com/.default'),
    };
  }
  const isGoogle = /\.(?:gmail|googlemail)\.com$/i.test(server.hostname);
  return { url: tokenUrl ?? (isGoogle ? 'https://oauth2.googleapis.com/token' : ''), scope };
}

export function oauthProblem(settings: Settings, server: URL): string | undefined {
  if (!settings.clientId) return 'needs oauth.clientId';
  if (!settings.refreshToken && !settings.clientSecret) return 'needs oauth.refreshToken or oauth.clientSecret';
  const { url } = tokenEndpoint(settings, server);
  if (!url) return 'needs oauth.tenant for Microsoft 365, or else oauth.tokenUrl';
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || isLoopback(hostname)
    ? undefined
    : 'needs an oauth.tokenUrl that starts with https://';
}

/** For an error code of RFC 6749, section 5.2. */
function fixFor(error: string, { refreshToken }: Settings): string {
  if (error === 'invalid_grant' && refreshToken) return 'Authorise the app again, and save the new oauth.refreshToken.';
  if (error !== 'invalid_scope') return "Check the account's oauth keys, and that its client secret has not expired.";
  const rule = refreshToken ? 'one that the refresh token was granted' : 'one that ends in /.default for Microsoft 365';
  return `Set oauth.scope to the provider's scope for SMTP, ${rule}. Google and Microsoft 365 need no oauth.scope.`;
}

export function oauthLogin(settings: Settings, server: URL, sender: string): Login {
  const user = settings.user ?? (percentDecode(server.username) || sender);
  const { clientId, clientSecret } = settings;
  const { url, scope } = tokenEndpoint(settings, server);
  let { refreshToken } = settings;

  async function requestToken(): Promise<{ token: string; expiresAt: number }> {
    const fields = {
      grant_type: refreshToken ? 'refresh_token' : 'client_credentials',
      client_id: clientId,
      client_secret: clientSecret,
      refresh_token: refreshToken,
      scope,
    };
    const body = new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => !!field[1]));
    const response = await networkFetch(url, {
      method: 'POST',
      body,
      signal: AbortSignal.timeout(TOKEN_REQUEST_MS),
    }).catch((error) => {
      throw new TokenError({ kind: 'not_sent', cause: transportFailure(LABEL, error).cause });
    });
    const reply = replySchema.safeParse(await response.json().catch(() => undefined)).data ?? {};
    if (response.ok && reply.access_token) {
      // Microsoft sends a new refresh token with each access token.
      refreshToken &&= reply.refresh_token ?? refreshToken;
      const lifeMs = (reply.expires_in ?? 0) * SECOND;
      return { token: reply.access_token, expiresAt: Date.now() + lifeMs - EXPIRY_MARGIN_MS };
    }
    if (!reply.error || response.status === 429 || response.status >= 500) {
      throw new TokenError({ kind: 'not_sent', cause: `${LABEL} gave no token (HTTP ${response.status})` });
    }
    const words = quotable([reply.error, reply.error_description].filter(Boolean).join(': '), secrets());
    throw new TokenError(badToken('The OAuth token endpoint', words, fixFor(reply.error, settings)));
  }

  const oauth2 = new XOAuth2({
    user,
    provisionCallback: (_user, _renew, done) =>
      void requestToken().then(({ token, expiresAt }) => done(null, token, expiresAt), done),
  });

  function secrets(): string[] {
    const sent = oauth2.accessToken ? [oauth2.accessToken, oauth2.buildXOAuth2Token()] : [];
    return [clientSecret ?? '', refreshToken ?? '', ...sent];
  }
  return {
    auth: { oauth2 },
    fix: `Check that SMTP AUTH is on for ${user}, and that the OAuth app may send as that mailbox.`,
    secrets,
    // nodemailer renews a refused token only after Google's 334 challenge, and Microsoft answers 535 at once.
    onRefused() {
      oauth2.expires = Date.now();
    },
  };
}

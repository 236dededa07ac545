// The OpenID Connect code flow, with PKCE, state and nonce. Loaded at the first single sign-on.
import * as client from 'openid-client';
import type { Config } from '../../shared/config/config.ts';
import { networkFetch } from '../../workers/network.ts';

const TIMEOUT_SECONDS = 10;

/** What the browser keeps between leaving for the provider and coming back. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

/** The secret goes in the body where the provider takes that, since providers differ in how they decode Basic. */
function clientAuth(secret: string | undefined): client.ClientAuth {
  if (!secret) return client.None();
  return (server, ...rest) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesPost ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...rest);
  };
}

export async function discoverProvider({ issuer, clientId, clientSecret }: NonNullable<Config['oidc']>) {
  const url = new URL(issuer);
  const provider = await client.discovery(url, clientId, undefined, clientAuth(clientSecret), {
    [client.customFetch]: networkFetch as client.CustomFetch,
    timeout: TIMEOUT_SECONDS,
    // The config allows http:// only on loopback.
    execute: url.protocol === 'http:' ? [client.allowInsecureRequests] : [],
  });

  return {
    async begin(redirectUri: string): Promise<{ url: URL; checks: Checks }> {
      const checks = {
        state: client.randomState(),
        nonce: client.randomNonce(),
        verifier: client.randomPKCECodeVerifier(),
      };
      const parameters = {
        redirect_uri: redirectUri,
        scope: 'openid email',
        state: checks.state,
        nonce: checks.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
        code_challenge_method: 'S256',
      };
      return { url: client.buildAuthorizationUrl(provider, parameters), checks };
    },

    /** Redeems the callback's code. Nothing unless the provider says that it has verified the address. */
    async verifiedEmail(callback: URL, { state, nonce, verifier }: Checks): Promise<string | undefined> {
      const tokens = await client.authorizationCodeGrant(provider, callback, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      // With a nonce expected, the library insists on an ID token. Many providers leave the address out of it.
      const claims = tokens.claims() as client.IDToken;
      const isComplete = 'email' in claims && 'email_verified' in claims;
      const { email, email_verified: verified } =
        isComplete || !provider.serverMetadata().userinfo_endpoint
          ? claims
          : await client.fetchUserInfo(provider, tokens.access_token, claims.sub);
      // Some providers write the boolean as text.
      return typeof email === 'string' && String(verified) === 'true' ? email : undefined;
    },
  };
}

export type Provider = Awaited<ReturnType<typeof discoverProvider>>;

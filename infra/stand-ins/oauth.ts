// An OAuth 2 token endpoint (RFC 6749) with the two grants that mail accounts use.
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';

export interface TokenEndpointOptions {
  clientId: string;
  clientSecret: string;
  refreshToken?: string;
  lifetimeSeconds?: number;
}

const newToken = () => randomBytes(24).toString('base64url');

export async function startTokenEndpoint(options: TokenEndpointOptions) {
  const { clientId, clientSecret, refreshToken, lifetimeSeconds = 3599 } = options;
  const requests: Record<string, string>[] = [];
  /** Remove a token from either set to revoke it. */
  const accessTokens = new Set<string>();
  const refreshTokens = new Set(refreshToken ? [refreshToken] : []);

  function answer(form: Record<string, string>): [status: number, body: object] {
    if (form.client_id !== clientId || form.client_secret !== clientSecret) {
      return [401, { error: 'invalid_client', error_description: `Invalid client secret ${form.client_secret}.` }];
    }
    const refreshing = form.grant_type === 'refresh_token';
    if (!refreshing && form.grant_type !== 'client_credentials') return [400, { error: 'unsupported_grant_type' }];
    if (refreshing && !refreshTokens.has(form.refresh_token ?? '')) {
      return [400, { error: 'invalid_grant', error_description: 'Token has been expired or revoked.' }];
    }
    // Microsoft gives an app a token only for a resource's `.default` scope, and rotates refresh tokens.
    if (!refreshing && !form.scope?.endsWith('/.default')) return [400, { error: 'invalid_scope' }];
    const tokens = { access_token: newToken(), refresh_token: refreshing ? newToken() : undefined };
    accessTokens.add(tokens.access_token);
    if (tokens.refresh_token) refreshTokens.add(tokens.refresh_token);
    return [200, { token_type: 'Bearer', expires_in: lifetimeSeconds, ...tokens }];
  }

  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    requests.push(form);
    const [status, body] = answer(form);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  const { port, ...listening } = await listenOnLoopback(server);
  return { ...listening, url: `http://${LOOPBACK}:${port}/token`, requests, accessTokens, refreshTokens };
}

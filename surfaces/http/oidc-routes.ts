// Single sign-on to the pane. A sign-in under way lives in a cookie, so any host can finish it, and a visitor who has
// not signed in stores nothing in Redis.
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { openSession } from '../../queues/access/sessions.ts';
import type { Config } from '../../shared/config/config.ts';
import { hasCode, messageOf, OutboxError } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/limits.ts';
import { canonicalTarget } from '../../shared/model/target.ts';
import {
  OIDC_CALLBACK_PATH,
  type OIDC_FAILURES,
  OIDC_PATH,
  SIGN_IN_METHODS_PATH,
  type SignInMethods,
} from '../web/server-paths.ts';
import type { Routes } from './context.ts';
import type { Provider } from './oidc-client.ts';
import { requireSameOrigin } from './same-origin.ts';
import { endCurrentSession, readCookie, setCookie } from './session-cookie.ts';

/** The page to come back to. Browsers read `//host` and `/\host` as another site. */
const panePath = z
  .string()
  .max(1000)
  .regex(/^\/(?!\/)[!-[\]-~]*$/)
  .catch('/');
const flowSchema = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: panePath });

function decodeFlow(cookie = '') {
  try {
    return flowSchema.parse(JSON.parse(Buffer.from(cookie, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

/** The library puts the provider's own words, and the network's, in fields of its errors. */
function causeOf(error: unknown): string {
  const { error: code, error_description: description, cause } = Object(error);
  return [messageOf(error), code, description, cause instanceof Error && causeOf(cause)].filter(Boolean).join(': ');
}

export const oidcRoutes: Routes = (app, { store, config, log }) => {
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  });

  // Kept for a minute, so that a visit does not cost the provider a request.
  let discovered: { settings: object; at: number; provider: Provider } | undefined;

  async function discover(settings: NonNullable<Config['oidc']>): Promise<Provider> {
    if (discovered?.settings !== settings || Date.now() - discovered.at > MINUTE) {
      const { discoverProvider } = await import('./oidc-client.ts');
      discovered = { settings, at: Date.now(), provider: await discoverProvider(settings) };
    }
    return discovered.provider;
  }

  function settingsFor(request: FastifyRequest) {
    const { oidc, webUrl } = config.current();
    if (!oidc)
      throw new OutboxError(
        'NOT_FOUND',
        'Single sign-on is off on this host. Set auth.oidc in config.yaml; `ethos doctor` shows any fault in it.',
      );
    requireSameOrigin(request, webUrl);
    return { oidc, origin: webUrl ?? `http://${request.headers.host}` };
  }

  function fail(reply: FastifyReply, next: string, failure: keyof typeof OIDC_FAILURES, cause: string) {
    log.warn({ cause }, 'a single sign-on failed');
    return reply.redirect(`${next.split(/[?#]/)[0]}?sso=${failure}`, 303);
  }

  // The provider sends the browser back to web.url, so the cookie has to be set there too.
  app.get(SIGN_IN_METHODS_PATH, async (): Promise<SignInMethods> => {
    const { oidc, webUrl = '' } = config.current();
    return { oidcUrl: oidc && webUrl + OIDC_PATH };
  });

  app.get<{ Querystring: { next?: unknown } }>(OIDC_PATH, async (request, reply) => {
    const { oidc, origin } = settingsFor(request);
    const next = panePath.parse(request.query.next);
    try {
      const { url, checks } = await (await discover(oidc)).begin(origin + OIDC_CALLBACK_PATH);
      setCookie(store, reply, 'oidc', Buffer.from(JSON.stringify({ ...checks, next })).toString('base64url'), origin);
      return reply.redirect(url.href, 303);
    } catch (error) {
      return fail(reply, next, 'unreachable', causeOf(error));
    }
  });

  app.get(OIDC_CALLBACK_PATH, { exposeHeadRoute: false }, async (request, reply) => {
    const { oidc, origin } = settingsFor(request);
    const callback = new URL(OIDC_CALLBACK_PATH + new URL(request.url, origin).search, origin);
    const flow = decodeFlow(readCookie(store, request, 'oidc'));
    if (flow?.state !== callback.searchParams.get('state'))
      return fail(reply, '/', 'stale', "the state is not this browser's");
    setCookie(store, reply, 'oidc', '', origin);

    let email: string | undefined;
    try {
      email = await (await discover(oidc)).verifiedEmail(callback, flow);
    } catch (error) {
      return fail(reply, flow.next, 'refused', causeOf(error));
    }
    if (!email) return fail(reply, flow.next, 'unverified', 'the provider gave no email with email_verified: true');

    try {
      const token = await openSession(store, { way: canonicalTarget(`email:${email}`), since: await store.now() });
      setCookie(store, reply, 'session', token, origin);
    } catch (error) {
      if (!hasCode(error, 'UNAUTHENTICATED')) throw error;
      return fail(reply, flow.next, 'unknown', `${email}: ${messageOf(error)}`);
    }
    await endCurrentSession(store, request);
    return reply.redirect(flow.next, 303);
  });
};

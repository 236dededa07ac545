import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { proofOf } from '../../queues/access/keys.ts';
import { createLoginCode, openSession, redeemLoginCode } from '../../queues/access/sessions.ts';
import { OutboxError } from '../../shared/errors.ts';
import { ITEM_ROLES } from '../../shared/principal.ts';
import { LOGIN_CODES_PATH, type LoginCode, SESSION_PATH, type Session } from '../web/server-paths.ts';
import { authenticate, authenticateAs, bearerKey, missingKey } from './authenticate.ts';
import { authenticated } from './body-limits.ts';
import type { Routes } from './context.ts';
import { requireSameOrigin } from './same-origin.ts';
import { endCurrentSession, setCookie } from './session-cookie.ts';

const signInSchema = z.union([z.strictObject({ key: z.string().trim() }), z.strictObject({ code: z.string() })]);

export const sessionRoutes: Routes = (app, context) => {
  const { store, config } = context;
  app.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));

  app.get(SESSION_PATH, async (request): Promise<Session> => {
    const principal = await authenticateAs(context, request, ITEM_ROLES);
    const { personalities, allowlist } = config.current();
    const named = principal.personalities ?? [...new Set([...personalities.keys(), ...allowlist.keys()])];
    return { principal, personalities: named.toSorted() };
  });

  // Signing in and out need no key, and their bodies hold at most a key.
  const fromThePane = {
    bodyLimit: 1024,
    onRequest: async (request: FastifyRequest) => requireSameOrigin(request, config.current().webUrl),
  };

  app.post(SESSION_PATH, fromThePane, async (request, reply) => {
    const { data } = signInSchema.safeParse(request.body);
    if (!data) throw new OutboxError('INVALID_INPUT', 'Sign in with {"key": "…"} or {"code": "…"}.');
    const holder = 'key' in data ? { proof: proofOf(data.key) } : await redeemLoginCode(store, data.code);
    const token = await openSession(store, holder);
    await endCurrentSession(store, request);
    setCookie(store, reply, 'session', token);
    return { ok: true };
  });

  app.delete(SESSION_PATH, fromThePane, async (request, reply) => {
    await endCurrentSession(store, request);
    setCookie(store, reply, 'session');
    return { ok: true };
  });

  // Only for a key: a session that could make links would never have to end.
  async function keyHolder(request: FastifyRequest) {
    const key = bearerKey(request);
    if (!key) throw missingKey();
    return { name: (await authenticate(context, request)).name, proof: proofOf(key) };
  }
  app.post(
    LOGIN_CODES_PATH,
    authenticated(keyHolder, async ({ name, proof }): Promise<LoginCode> => {
      return { code: await createLoginCode(store, { proof }), name, webUrl: config.current().webUrl };
    }),
  );
};

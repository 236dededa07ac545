// The pane's page and assets. They hold no data, so they need no sign-in.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { OutboxError } from '../../shared/errors.ts';
import { LOGIN_PATH } from '../web/server-paths.ts';
import type { Routes } from './context.ts';

const PAGES = [
  ...['/', '/p/:personality/outbox', '/t/:team/p/:personality/outbox'],
  ...['/items/:id', '/week', '/write', '/audit', '/fleet', '/rules', '/people', LOGIN_PATH],
];

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No string can become markup or code, even through a bug of ours.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

export const paneFiles: Routes = async (app) => {
  // The build puts `web/` beside the `chunks/` that this runs from. From source there are no assets.
  const assets = new URL('../web/assets/', import.meta.url);
  const page = existsSync(assets) && readFileSync(new URL('../index.html', assets));

  app.addHook('onRequest', async (_request, reply) => void reply.headers(SECURITY_HEADERS));
  for (const path of PAGES) {
    app.get(path, async (_request, reply) => {
      if (!page) throw new OutboxError('NOT_FOUND', 'The pane is not built. Run `npm run build`, then dist/ethos.cjs.');
      return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(page);
    });
  }
  if (!page) return;
  const { fastifyStatic } = await import('@fastify/static');
  await app.register(fastifyStatic, {
    root: fileURLToPath(assets),
    prefix: '/assets/',
    wildcard: false,
    immutable: true,
    maxAge: '1y',
  });
};

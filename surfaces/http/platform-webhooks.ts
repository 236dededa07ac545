// Platforms report here what became of a message. A report settles an unknown send, or fails one that was accepted.
import { report } from '../../queues/ledger.ts';
import { WEBHOOKS } from '../../workers/platforms/webhooks.ts';
import type { Routes } from './context.ts';

interface Call {
  Params: { bot: string };
  Querystring: Record<string, unknown>;
  Body: Buffer | undefined;
}

export const platformWebhooks: Routes = (app, { store, config }) => {
  // A signature covers the raw bytes.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  for (const [platform, webhook] of Object.entries(WEBHOOKS)) {
    const path = `/webhooks/${platform}/:bot`;

    app.get<Call>(path, async ({ params, query }, reply) => {
      const answer = webhook.handshake(config.current(), params.bot, query);
      return reply.type('text/plain').header('x-content-type-options', 'nosniff').send(answer);
    });

    app.post<Call>(path, async ({ params, headers, body = Buffer.alloc(0) }) => {
      for (const { bot, ref, outcome } of webhook.reports(config.current(), params.bot, { headers, body })) {
        await report(store, bot, ref, outcome, 'webhook');
      }
      return { ok: true };
    });
  }
};

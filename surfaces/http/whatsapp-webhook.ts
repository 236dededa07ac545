import { report } from '../../queues/ledger.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { OutboxError } from '../../shared/errors.ts';
import { whatsAppStatuses } from '../../workers/platforms/whatsapp/status.ts';
import type { Routes } from './context.ts';

const PATH = '/webhooks/whatsapp/:bot';

/** Meta's status webhook settles unknown sends, and reports failures that come after a 200. */
export const whatsAppWebhook: Routes = (app, { store, config }) => {
  function credentialsOf(key: string) {
    const bot = config.current().bots.get(key);
    if (bot?.platform === 'whatsapp' && bot.credentials) return bot.credentials;
    throw new OutboxError('NOT_FOUND', 'This host holds no WhatsApp number with that id.');
  }

  // The signature covers the raw bytes.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  app.get<{ Params: { bot: string }; Querystring: Record<string, unknown> }>(PATH, async ({ params, query }, reply) => {
    const { verifyToken } = credentialsOf(params.bot);
    if (!verifyToken || sha256(String(query['hub.verify_token'])) !== sha256(verifyToken)) {
      throw new OutboxError('FORBIDDEN', "hub.verify_token does not match this number's verifyToken.");
    }
    return reply.type('text/plain').header('x-content-type-options', 'nosniff').send(String(query['hub.challenge']));
  });

  app.post<{ Params: { bot: string }; Body: Buffer | undefined }>(PATH, async ({ params, headers, body }) => {
    const { appSecret, phoneNumberId } = credentialsOf(params.bot);
    const statuses = whatsAppStatuses(body ?? Buffer.alloc(0), String(headers['x-hub-signature-256']), appSecret);
    // One app has one webhook for all of its numbers.
    const senderOf = (number: string) =>
      number === phoneNumberId
        ? params.bot
        : [...config.current().bots.values()].find(
            (bot) =>
              bot.platform === 'whatsapp' &&
              bot.credentials?.phoneNumberId === number &&
              bot.credentials.appSecret === appSecret,
          )?.key;
    for (const { ref, outcome, messageId, phoneNumberId: number } of statuses) {
      const sender = senderOf(number ?? phoneNumberId);
      if (sender) await report(store, sender, ref, { ...outcome, receipt: { messageId } }, 'webhook');
    }
    return { ok: true };
  });
};

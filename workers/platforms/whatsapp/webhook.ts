// Checking a webhook takes the app's secret and not the sending token, so a host that cannot post can serve it.
import type { Config } from '../../../shared/config/config.ts';
import { sha256 } from '../../../shared/content-hash.ts';
import { OutboxError } from '../../../shared/errors.ts';
import type { Webhook } from '../adapter.ts';
import { whatsAppStatuses } from './status.ts';

function numbersIn({ bots }: Config) {
  return [...bots.values()].flatMap((bot) =>
    bot.platform === 'whatsapp' ? [{ key: bot.key, ...(bot.credentials ?? bot.webhook) }] : [],
  );
}

function numberOf(config: Config, key: string) {
  const number = numbersIn(config).find((number) => number.key === key);
  if (number?.token || number?.appSecret || number?.verifyToken) return number;
  const fix = "Give the number's entry in this host's config.yaml its appSecret and verifyToken. It needs no token.";
  throw new OutboxError('NOT_FOUND', `This host takes webhooks for no WhatsApp number with that id. ${fix}`);
}

export const whatsAppWebhook: Webhook = {
  handshake(config, bot, query) {
    const { verifyToken } = numberOf(config, bot);
    if (!verifyToken || sha256(String(query['hub.verify_token'])) !== sha256(verifyToken)) {
      throw new OutboxError('FORBIDDEN', "hub.verify_token does not match this number's verifyToken.");
    }
    return String(query['hub.challenge']);
  },

  reports(config, bot, { headers, body }) {
    const { appSecret } = numberOf(config, bot);
    const statuses = whatsAppStatuses(body, String(headers['x-hub-signature-256']), appSecret);
    // One app has one webhook for all of its numbers. Where a number's id is not known, the report is made for each
    // that it could be, and the ledger takes it only from the item's own bot.
    const ofApp = numbersIn(config).filter((number) => number.appSecret === appSecret);
    return statuses.flatMap(({ ref, outcome, messageId, phoneNumberId: sender }) =>
      ofApp
        .filter(({ phoneNumberId }) => !sender || !phoneNumberId || phoneNumberId === sender)
        .map(({ key }) => ({ bot: key, ref, outcome: { ...outcome, receipt: { messageId } } })),
    );
  },
};

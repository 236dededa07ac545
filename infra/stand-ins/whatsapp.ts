import { createHmac } from 'node:crypto';
import { bearerOf, type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { quotaKeeper } from './quota.ts';
import type { SeenPost, StandInOptions } from './stand-in.ts';

const BUSINESS_COUNTRY_CODE = '1';
/** The refusals that come with a server error's status. */
const WITH_500 = ['131045', '131057'];

function namedError(code = '131026', status = WITH_500.includes(code) ? 500 : 400): Reply {
  return { status, json: { error: { message: `(#${code})`, type: 'OAuthException', code: Number(code) } } };
}

/** The signed status webhook for a post: `delivered`, or `failed` when given an error code such as 131047. */
export function whatsAppWebhook(post: SeenPost, appSecret: string, errorCode?: number) {
  const status = {
    id: post.messageId,
    status: errorCode ? 'failed' : 'delivered',
    timestamp: String(Math.floor(Date.now() / 1000)),
    recipient_id: post.chatId.replace('+', ''),
    biz_opaque_callback_data: post.request.body.biz_opaque_callback_data,
    errors: errorCode ? [{ code: errorCode, title: 'Not delivered' }] : undefined,
  };
  const metadata = { phone_number_id: post.request.body.phone_number_id };
  const change = { field: 'messages', value: { messaging_product: 'whatsapp', metadata, statuses: [status] } };
  const body = JSON.stringify({ object: 'whatsapp_business_account', entry: [{ id: '1', changes: [change] }] });
  return { body, signature: `sha256=${createHmac('sha256', appSecret).update(body).digest('hex')}` };
}

export function startWhatsApp(options: StandInOptions = {}): Promise<HttpStandIn> {
  const journal = openJournal();
  const take = quotaKeeper(options);
  let lastId = 0;

  const messages: Method = (request) => {
    const { token, chatId, body } = request;
    const text = (body.text as { body?: string } | undefined)?.body;
    if (body.messaging_product !== 'whatsapp' || body.type !== 'text' || !text) return namedError('100');
    if (text.length > 4096 || String(body.biz_opaque_callback_data).length > 512) return namedError('100');
    if (!/^\+?\d+$/.test(chatId)) return namedError('131009');
    if (take([{ key: token, burst: 80, everyMs: 1000 / 80 }])) return namedError('130429');
    if (take([{ key: `${token} ${chatId}`, burst: 3, everyMs: 6000 }])) return namedError('131056');
    const message = { id: `wamid.${++lastId}` };
    const recipient = chatId.startsWith('+') ? chatId : `+${BUSINESS_COUNTRY_CODE}${chatId}`;
    journal.store(request, { chatId: recipient, text, messageId: message.id, message });
    return { status: 200, json: { messaging_product: 'whatsapp', messages: [message] } };
  };

  return startHttpStandIn(
    {
      basePath: '/v24.0',
      postingMethod: 'messages',
      methods: { messages, phoneNumber: () => ({ status: 200, json: { display_phone_number: '+1 555-010-0100' } }) },
      read(http, body) {
        const [, phoneNumberId, method = 'phoneNumber'] = /^\/v[\d.]+\/([^/?]+)(?:\/(\w+))?/.exec(http.url ?? '') ?? [];
        // The path's one argument is recorded with the others.
        body.phone_number_id = phoneNumberId;
        return { method, token: bearerOf(http), chatId: String(body.to ?? '') };
      },
      // WhatsApp names no delay, and throttles with a 400.
      rateLimited: () => namedError('130429'),
      error: (code) => namedError(code),
      badToken: namedError('190', 401),
      serverError: namedError('131000', 500),
      unknownMethod: namedError('100'),
    },
    journal,
    options,
  );
}

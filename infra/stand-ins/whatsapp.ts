import { createHmac } from 'node:crypto';
import { bearerOf, type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { quotaKeeper } from './quota.ts';
import { Upload } from './request-body.ts';
import type { SeenPost, SeenRequest, StandInOptions } from './stand-in.ts';

export { readWhatsApp } from './whatsapp-markup.ts';

const BUSINESS_COUNTRY_CODE = '1';
/** The refusals that come with a server error's status. */
const WITH_500 = ['131045', '131057'];

const MEDIA = [
  { name: 'image', megabytes: 5, types: /^image\/(?:jpeg|png)$/ },
  { name: 'video', megabytes: 16, types: /^video\/(?:mp4|3gpp)$/ },
  { name: 'audio', megabytes: 16, types: /^audio\/(?:aac|amr|mpeg|mp4|ogg)$/ },
  {
    name: 'document',
    megabytes: 100,
    types:
      /^(?:text\/plain|application\/(?:pdf|msword|vnd\.ms-(?:excel|powerpoint)|vnd\.openxmlformats-officedocument\..+))$/,
  },
];

const kindOf = ({ type = '' }: Upload) => MEDIA.find(({ types }) => types.test(type));
/** Those of the text or the media that the message is made of. */
const fieldsOf = (body: SeenRequest['body']) => (body[String(body.type)] ?? {}) as Record<string, string>;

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
  const uploads = new Map<string, Upload>();

  const media: Method = ({ body: { messaging_product, file } }) => {
    if (messaging_product !== 'whatsapp' || !(file instanceof Upload)) return namedError('100');
    const kind = kindOf(file);
    if (!kind) return namedError('100');
    if (file.bytes > kind.megabytes * 1024 * 1024) return namedError('131053');
    const id = String(7_000_001 + uploads.size);
    uploads.set(id, file);
    return { status: 200, json: { id } };
  };

  /** Nothing, if WhatsApp would not take it. */
  function contentOf(body: SeenRequest['body']): Pick<SeenPost, 'text' | 'files'> | undefined {
    const { body: text = '', id = '', caption = '', filename } = fieldsOf(body);
    if (body.type === 'text') return text && text.length <= 4096 ? { text } : undefined;
    const upload = uploads.get(id);
    if (!upload || kindOf(upload)?.name !== body.type) return undefined;
    if (caption.length > (body.type === 'audio' ? 0 : 1024) || (filename && body.type !== 'document')) return undefined;
    const file = upload.seenAs(body.type === 'image' ? 'image' : 'file');
    return { text: caption, files: [body.type === 'document' ? { ...file, name: filename ?? 'Untitled' } : file] };
  }

  const messages: Method = (request) => {
    const { token, chatId, body } = request;
    const content = contentOf(body);
    if (body.messaging_product !== 'whatsapp' || !content) return namedError('100');
    if (String(body.biz_opaque_callback_data).length > 512) return namedError('100');
    // A reply to a message that has gone is delivered without its quote.
    const parent = (body.context as { message_id?: string } | undefined)?.message_id;
    const replyTo = parent && journal.observed.posts.find(({ messageId }) => messageId === parent)?.messageId;
    if (!/^\+?\d+$/.test(chatId)) return namedError('131009');
    if (take([{ key: token, burst: 80, everyMs: 1000 / 80 }])) return namedError('130429');
    if (take([{ key: `${token} ${chatId}`, burst: 3, everyMs: 6000 }])) return namedError('131056');
    const message = { id: `wamid.${++lastId}` };
    const recipient = chatId.startsWith('+') ? chatId : `+${BUSINESS_COUNTRY_CODE}${chatId}`;
    journal.store(request, { chatId: recipient, ...content, replyTo, messageId: message.id, message });
    return { status: 200, json: { messaging_product: 'whatsapp', messages: [message] } };
  };

  return startHttpStandIn(
    {
      basePath: '/v24.0',
      isPosting: ({ method }) => method === 'messages',
      methods: {
        messages,
        media,
        phoneNumber: () => ({ status: 200, json: { display_phone_number: '+1 555-010-0100' } }),
      },
      read(http, body) {
        const [, phoneNumberId, method = 'phoneNumber'] = /^\/v[\d.]+\/([^/?]+)(?:\/(\w+))?/.exec(http.url ?? '') ?? [];
        // The path's one argument is recorded with the others, and so is the file that a media id stands for.
        body.phone_number_id = phoneNumberId;
        body.upload = uploads.get(String(fieldsOf(body).id));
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

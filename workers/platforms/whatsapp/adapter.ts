import type { Credentials } from '../../../shared/config/config.ts';
import type { Post } from '../../../shared/model/post.ts';
import { mediaOf } from '../../../shared/platforms/whatsapp-files.ts';
import { networkFetch } from '../../network.ts';
import type { Adapter } from '../adapter.ts';
import {
  asPreflightFailure,
  type Failure,
  serverFailure,
  throttled,
  transportFailure,
  unreadable,
} from '../failure.ts';
import { guarded } from '../guarded.ts';
import { multipart } from '../multipart.ts';
import { LABEL, whatsAppFailure } from './errors.ts';
import { callbackDataOf } from './ref.ts';

const GRAPH_API = 'https://graph.facebook.com/v24.0';

interface GraphReply {
  id?: unknown;
  messages?: { id?: unknown }[];
  display_phone_number?: string;
  error?: { code?: unknown };
}

/** An answer with an error status. */
class GraphError extends Error {
  readonly failure: Failure;

  constructor(status: number, code: unknown) {
    super(`HTTP ${status}`);
    // WhatsApp's own codes have six digits, and some definite refusals among them come with a 500.
    if (typeof code === 'number' && (status < 500 || code >= 100_000)) this.failure = whatsAppFailure(code);
    else this.failure = status === 429 ? throttled(LABEL) : serverFailure(LABEL, this.message);
  }
}

function failureOf(error: unknown): Failure {
  return error instanceof GraphError ? error.failure : transportFailure(LABEL, error);
}

function contentOf({ text, files: [file] = [], linkPreview }: Post, mediaId: string | undefined) {
  if (!file) return { type: 'text', text: { body: text, preview_url: linkPreview ?? false } };
  const type = mediaOf(file)?.kind ?? 'document';
  const filename = type === 'document' ? file.name : undefined;
  return { type, [type]: { id: mediaId, caption: text || undefined, filename } };
}

export function openWhatsApp({ token, phoneNumberId, apiUrl = GRAPH_API }: Credentials['whatsapp']): Adapter {
  const numberUrl = `${apiUrl.replace(/\/+$/, '')}/${encodeURIComponent(phoneNumberId)}`;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };

  async function call(path: string, init: RequestInit): Promise<GraphReply> {
    const response = await networkFetch(numberUrl + path, { ...init, headers: { ...headers, ...init.headers } });
    if (response.ok) return (await response.json()) as GraphReply;
    const reply = (await response.json().catch(() => undefined)) as GraphReply | undefined;
    throw new GraphError(response.status, reply?.error?.code);
  }

  return guarded(LABEL, failureOf, {
    async send(post, signal, { prepared }) {
      const body = JSON.stringify({
        messaging_product: 'whatsapp',
        // Without the plus sign, WhatsApp puts the sender's own country code in front of the number.
        to: post.chatId.replace(/^\+?/, '+'),
        ...contentOf(post, prepared?.uploads?.[0]),
        context: post.replyTo && { message_id: post.replyTo.messageId },
        biz_opaque_callback_data: callbackDataOf(post),
      });
      // An id means accepted. A failure to deliver can still follow, in a status webhook.
      const id = (await call('/messages', { method: 'POST', body, signal })).messages?.[0]?.id;
      return typeof id === 'string' ? { kind: 'sent', receipt: { messageId: id } } : unreadable(LABEL);
    },

    async prepare({ files: [file] = [] }, signal, readFile) {
      if (!file) return { kind: 'ready' };
      const { type } = mediaOf(file) ?? file;
      const form = multipart({ messaging_product: 'whatsapp', type, file: { ...file, type } }, readFile);
      const { id } = await call('/media', { method: 'POST', ...form, duplex: 'half', signal });
      return typeof id === 'string'
        ? { kind: 'ready', prepared: { uploads: [id] } }
        : asPreflightFailure(unreadable(LABEL));
    },

    async identify(signal) {
      const { display_phone_number } = await call('?fields=display_phone_number', { signal });
      return { handle: display_phone_number ?? phoneNumberId };
    },
    close() {},
  });
}

import type { Credentials } from '../../../shared/config/config.ts';
import { networkFetch } from '../../network.ts';
import type { Adapter } from '../adapter.ts';
import { type Failure, serverFailure, throttled, transportFailure, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { whatsAppFailure } from './errors.ts';
import { callbackDataOf } from './ref.ts';

const LABEL = 'WhatsApp';
const GRAPH_API = 'https://graph.facebook.com/v24.0';

interface GraphReply {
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

export function openWhatsApp({ token, phoneNumberId, apiUrl = GRAPH_API }: Credentials['whatsapp']): Adapter {
  const numberUrl = `${apiUrl.replace(/\/+$/, '')}/${encodeURIComponent(phoneNumberId)}`;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };

  async function call(path: string, init: RequestInit): Promise<GraphReply> {
    const response = await networkFetch(numberUrl + path, { ...init, headers });
    if (response.ok) return (await response.json()) as GraphReply;
    const reply = (await response.json().catch(() => undefined)) as GraphReply | undefined;
    throw new GraphError(response.status, reply?.error?.code);
  }

  return guarded(LABEL, failureOf, {
    async send(post, signal) {
      const body = JSON.stringify({
        messaging_product: 'whatsapp',
        // Without the plus sign, WhatsApp puts the sender's own country code in front of the number.
        to: post.chatId.replace(/^\+?/, '+'),
        type: 'text',
        text: { body: post.text, preview_url: false },
        biz_opaque_callback_data: callbackDataOf(post),
      });
      // An id means accepted. A failure to deliver can still follow, in a status webhook.
      const id = (await call('/messages', { method: 'POST', body, signal })).messages?.[0]?.id;
      return typeof id === 'string' ? { kind: 'sent', receipt: { messageId: id } } : unreadable(LABEL);
    },

    async identify(signal) {
      const { display_phone_number } = await call('?fields=display_phone_number', { signal });
      return { handle: display_phone_number ?? phoneNumberId };
    },
    close() {},
  });
}

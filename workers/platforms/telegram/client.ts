import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { Api, type ApiClientOptions, GrammyError, HttpError } from 'grammy';
import type { Credentials } from '../../../shared/config/config.ts';
import { clip } from '../../../shared/describe.ts';
import { SECOND } from '../../../shared/limits.ts';
import { networkFetch, proxyDispatcher } from '../../network.ts';
import { badToken, type Failure, refusal, serverFailure, throttled, transportFailure, unreadable } from '../failure.ts';

export const LABEL = 'Telegram';
/** A reset on a socket that the server has just retired looks like a lost reply, so idle ones are closed here first. */
const IDLE_SOCKET_MS = 15 * SECOND;
/** Above the 50 s that a long poll can last. */
const POLL_TIMEOUT_MS = 60 * SECOND;

const FIXES: readonly [RegExp, string][] = [
  [/chat not found/, 'Check the chat id and add the bot to that chat; a person must first press Start in the bot.'],
  [
    /replied not found|reply.* not found/,
    'The message that it answers is gone. Edit the post to answer another, or none.',
  ],
  [/can't be deleted/, 'A bot can delete a message only for 48 hours. Delete it in the chat.'],
  [/can't be edited/, 'Edit it in the chat, or post anew.'],
  [/PHOTO_|IMAGE_|too big|Too Large/, 'Attach another file, or a smaller one.'],
  [/thread not found|TOPIC_/, 'Check that the topic exists and is open.'],
  [/rights|write access/, 'Allow the bot to post there; in a channel, make it an administrator.'],
  [/blocked|initiate conversation/, 'That person must open the bot and press Start.'],
  [/kicked|not a member/, 'Add the bot to the chat, then retry.'],
  [/deactivated|deleted/, 'That chat is gone: propose the post to another.'],
  [/too long|empty|UTF-8|entit|ENTIT/, 'Edit the text.'],
];

/** grammY types its signal as a polyfill's, and accepts the native one. */
export function grammySignal(signal: AbortSignal): Parameters<Api['getMe']>[0] {
  return signal as Parameters<Api['getMe']>[0];
}

/** grammY passes a polyfill's signal, which the native `fetch` refuses. */
function fetchForGrammy(url: string, init: RequestInit): Promise<Response> {
  const native = new AbortController();
  if (init.signal?.aborted) native.abort();
  init.signal?.addEventListener('abort', () => native.abort());
  return networkFetch(url, { ...init, duplex: 'half', signal: native.signal });
}

/** A client that neither retries nor follows redirects. Callers bound each call with a signal. */
export function telegramClient(
  { token, apiRoot }: Credentials['telegram'],
  timeoutMs = POLL_TIMEOUT_MS,
): { api: Api; close(): void } {
  const Agent = apiRoot?.toLowerCase().startsWith('http:') ? HttpAgent : HttpsAgent;
  const agent = new Agent({ keepAlive: true, timeout: IDLE_SOCKET_MS });
  const api = new Api(token, {
    apiRoot: apiRoot?.replace(/\/+$/, ''),
    timeoutSeconds: timeoutMs / SECOND,
    baseFetchConfig: { agent, redirect: 'error' },
    ...(proxyDispatcher() && { fetch: fetchForGrammy as unknown as ApiClientOptions['fetch'] }),
  });
  return { api, close: () => agent.destroy() };
}

export function telegramFailure(error: unknown): Failure {
  if (error instanceof HttpError) return transportFailure(LABEL, error.error);
  if (!(error instanceof GrammyError) || typeof error.error_code !== 'number') return unreadable(LABEL);
  const { error_code: status, parameters } = error;
  // A proxy may quote the path, which holds the token.
  const description = clip(String(error.description).replace(/\d+(?::|%3A)[\w-]+/gi, '<token>'), 200);

  if (status === 429) return throttled(LABEL, (parameters.retry_after ?? 0) * SECOND);
  // A token of the wrong shape matches no route, hence 404.
  if (status === 401 || status === 404) return badToken(LABEL, description, 'Get its token from @BotFather.');
  // "Logged out" also answers sends that were already in flight.
  if (![400, 403, 413].includes(status) || description === 'Logged out') {
    return serverFailure(LABEL, `${status} ${description}`);
  }
  const fix = parameters.migrate_to_chat_id
    ? `Its id is now ${Number(parameters.migrate_to_chat_id)}: allow that id and propose the post to it.`
    : (FIXES.find(([pattern]) => pattern.test(description))?.[1] ?? 'Check the chat and what the bot may do there.');
  return refusal(LABEL, description.replace(/^(?:Bad Request|Forbidden): /, ''), fix);
}

/** The host that takes this bot's updates by webhook, if one does. The rest of that URL often holds a secret. */
export async function webhookHostOf(credentials: Credentials['telegram'], signal: AbortSignal) {
  const { api, close } = telegramClient(credentials);
  try {
    const { url } = await api.getWebhookInfo(grammySignal(signal));
    // Telegram takes a webhook with no scheme.
    return url ? new URL(url.includes('://') ? url : `https://${url}`).host : undefined;
  } catch (error) {
    throw new Error(telegramFailure(error).cause);
  } finally {
    close();
  }
}

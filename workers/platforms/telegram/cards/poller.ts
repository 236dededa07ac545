// Our own long poll. grammY's would delete the bot's webhook, and would confirm an update whose handler had failed.
import { GrammyError } from 'grammy';
import type { Update } from 'grammy/types';
import { backOffMs } from '../../../../shared/back-off.ts';
import { SECOND } from '../../../../shared/limits.ts';
import { abortableSleep } from '../../../abortable-sleep.ts';
import { approverOf } from '../../../cards/approver.ts';
import { isStoreError } from '../../../cards/decide.ts';
import { cardCallMs } from '../../../cards/messenger.ts';
import { withDeadline } from '../../../deadline.ts';
import { grammySignal, telegramFailure } from '../client.ts';
import { LEAVING } from './lease.ts';
import { mayBeFirstPiece } from './typed-text.ts';
import { handleUpdate, type TelegramContext } from './updates.ts';

const POLL_SECONDS = 30;
/** Against a server that answers an empty poll at once. */
const SHORTEST_POLL_MS = 100;
const NEXT_PIECE_MS = 1500;
const LAST_CONFIRMATION_MS = SECOND;

function describePollError(error: unknown): string {
  if (!(error instanceof GrammyError) || error.error_code !== 409) return telegramFailure(error).cause;
  return /webhook/i.test(error.description)
    ? 'this bot has a webhook (409), which is left as it is. Remove it, or give cards a bot of their own with cardBot.'
    : 'another program polls this bot (409). Stop it, or give cards a bot of their own with cardBot.';
}

/** Polls until the lease is lost. An update is confirmed, by the next offset, only once its decision is stored. */
export async function poll(context: TelegramContext): Promise<void> {
  const { api, store, onError, onListenError, lost } = context;
  let offset: number | undefined;
  let failures = 0;

  async function fetchUpdates(timeout: number): Promise<Update[]> {
    const hungUp = new AbortController();
    const hangUp = () => hungUp.abort();
    const timer = setTimeout(hangUp, timeout * SECOND + cardCallMs(store.windows));
    lost.addEventListener('abort', hangUp);
    try {
      lost.throwIfAborted();
      const allowed_updates = ['message', 'callback_query', 'my_chat_member'] as const;
      return await api.getUpdates({ offset, timeout, allowed_updates }, grammySignal(hungUp.signal));
    } finally {
      clearTimeout(timer);
      lost.removeEventListener('abort', hangUp);
    }
  }

  async function nextBatch(): Promise<Update[]> {
    // After a failure the poll is short, so that its notice comes down soon.
    const updates = await fetchUpdates(failures > 0 ? Math.ceil(store.windows.heartbeatMs / SECOND) : POLL_SECONDS);
    const senders = updates.flatMap(({ message }) => (message && mayBeFirstPiece(message) && message.from) || []);
    // Only an approver's long reply is worth a wait. If the store is down, handling the update reports that.
    const found = senders.map(({ id }) => approverOf(context, { id: String(id) }).catch(() => true));
    if (!(await Promise.all(found)).some(Boolean)) return updates;
    await abortableSleep(NEXT_PIECE_MS, lost);
    return fetchUpdates(0);
  }

  async function handleAll(updates: Update[]): Promise<void> {
    for (const [index, update] of updates.entries()) {
      if (lost.aborted) return;
      try {
        await handleUpdate(context, update, updates.slice(index + 1));
      } catch (error) {
        onError(error);
        // It stays unconfirmed and comes again. Any other failure would only recur, and hold up every later tap.
        if (isStoreError(error)) return abortableSleep(store.windows.firstBackoffMs, lost);
      }
      offset = update.update_id + 1;
    }
  }

  while (!lost.aborted) {
    const startedAt = Date.now();
    try {
      const updates = await nextBatch();
      // All before it is now confirmed, and after a quiet week Telegram may number its updates anew.
      offset = undefined;
      failures = 0;
      onListenError();
      if (updates.length > 0) await handleAll(updates);
      else await abortableSleep(Math.max(0, startedAt + SHORTEST_POLL_MS - Date.now()), lost);
    } catch (error) {
      if (lost.aborted) break;
      onListenError(describePollError(error));
      const failure = telegramFailure(error);
      const asked = failure.kind === 'not_sent' ? failure.retryAfterMs : undefined;
      await abortableSleep(asked ?? backOffMs(++failures, store.windows), lost);
    }
  }
  onListenError();
  if (offset === undefined || lost.reason !== LEAVING) return;
  // Spares the next poller a replay, which would be harmless.
  await withDeadline(LAST_CONFIRMATION_MS, (signal) =>
    api.getUpdates({ offset, limit: 1, timeout: 0 }, grammySignal(signal)),
  ).catch(() => {});
}

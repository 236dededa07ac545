// Settles an unknown attempt by looking for its post, which carries no risk of a second one.
import { readItem, type StoredItem } from '../../queues/items.ts';
import type { Work } from '../../queues/jobs.ts';
import type { Claim } from '../../queues/ledger.ts';
import type { Objection } from '../../shared/recheck.ts';
import { withDeadline } from '../deadline.ts';
import type { Post, ReadBack } from '../platforms/adapter.ts';
import type { Publisher } from './lane.ts';

function unknownAttempts({ attempts = [], revision }: StoredItem) {
  return attempts.filter((attempt) => attempt.revision === revision && attempt.outcome === 'unknown');
}

async function lookFor(
  { adapter, bot, ledger, log, store }: Publisher,
  item: StoredItem,
  part: number,
): Promise<ReadBack | undefined> {
  const first = unknownAttempts(item).find((attempt) => attempt.part === part);
  if (!first) return undefined;
  const ref = { itemId: item.id, revision: item.revision, part };
  const found = await withDeadline(store.windows.platformCallMs, (signal) =>
    adapter.readBack?.({ ...ref, chatId: item.chatId, threadId: item.threadId }, first.startedAt, signal),
  );
  if (found?.kind === 'found') {
    await ledger.found(bot.key, ref, found.receipt);
    log.info({ item: item.id }, 'found in the history: it was sent');
  }
  return found;
}

/** Runs as soon as an attempt is unknown, and again while its marker stays, since the post may still be on its way. */
export async function settleByReadBack(publisher: Publisher, work: Work): Promise<undefined> {
  const { ledger, log, store } = publisher;
  const item = await readItem(store, work.subject);
  if (item && item.state !== 'unconfirmed') return;
  const last = item && unknownAttempts(item).at(-1);
  const found = last && (await lookFor(publisher, item, last.part));
  if (found?.kind === 'found') return;
  if (found?.kind === 'forbidden') log.warn({ item: work.subject, cause: found.cause }, 'cannot read the history');
  if (!found || found.kind === 'forbidden' || (await store.now()) > last.startedAt + store.windows.silenceMs)
    await ledger.drop(work);
}

/** A last look before a part goes again. Finding it ends the claim, so the attempt that would follow cannot open. */
export async function readBackBeforeResend(
  publisher: Publisher,
  { item }: Claim,
  post: Post,
): Promise<Objection | undefined> {
  const found = item.resend ? await lookFor(publisher, item, post.part) : undefined;
  if (found?.kind !== 'unavailable' || item.resend === 'person') return undefined;
  return {
    kind: 'defer',
    cause: `waiting to read the history first: ${found.cause}`,
    retryAfterMs: found.retryAfterMs,
  };
}

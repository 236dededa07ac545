// Settles an unknown attempt by looking for its post, which carries no risk of a second one.
import { readItem, readRevision } from '../../queues/items.ts';
import type { Work } from '../../queues/jobs.ts';
import { openReadBackRecords } from '../../queues/read-back.ts';
import type { RecheckFailure } from '../../shared/gate/recheck.ts';
import { type Post, postOf } from '../../shared/model/post.ts';
import type { StoredItem } from '../../shared/model/stored-item.ts';
import { withDeadline } from '../deadline.ts';
import type { ReadBack } from '../platforms/adapter.ts';
import type { Publisher } from './publisher.ts';

function unknownAttempts({ attempts = [], revision }: StoredItem) {
  return attempts.filter((attempt) => attempt.revision === revision && attempt.outcome === 'unknown');
}

/** Looks for the message of each unknown attempt at this part. One that cannot be looked for yet leaves it all open. */
async function lookFor(publisher: Publisher, item: StoredItem, post: Post, beforeResend: boolean): Promise<ReadBack> {
  const { adapter, bot, config, ledger, log, store } = publisher;
  const ownerUserId = config.current().channelFilter[bot.platform]?.ownerUserId;
  let result: ReadBack = { kind: 'unsupported' };
  for (const { number, startedAt, prepared } of unknownAttempts(item).filter(({ part }) => part === post.part)) {
    const query = {
      startedAt,
      beforeResend,
      ownerUserId,
      prepared,
      records: openReadBackRecords(store, bot.platform, post, number),
    };
    const look = await withDeadline(store.windows.platformCallMs, (signal) => adapter.readBack?.(post, query, signal));
    if (look?.kind === 'found') {
      await ledger.found(bot.key, post, look.receipt);
      log.info({ item: item.id }, 'found in the history: it was sent');
      return look;
    }
    if (look && result.kind !== 'unavailable' && result.kind !== 'inconclusive') result = look;
  }
  return result;
}

/** Runs as soon as an attempt is unknown, and again while its marker stays, since the post may still be on its way. */
export async function settleByReadBack(publisher: Publisher, work: Work): Promise<undefined> {
  const { ledger, log, store } = publisher;
  const item = await readItem(store, work.subject);
  if (item && item.state !== 'unconfirmed') return;
  const last = item && unknownAttempts(item).at(-1);
  const post = last && postOf(item, await readRevision(store, item), last.part);
  const look = post && (await lookFor(publisher, item, post, false));
  if (look?.kind === 'found') return;
  if (look?.kind === 'forbidden') log.warn({ item: work.subject, cause: look.cause }, 'cannot read the history');
  const mayYetFind = look?.kind === 'absent' || look?.kind === 'unavailable';
  if (!last || !mayYetFind || (await store.now()) > last.startedAt + store.windows.silenceMs) await ledger.drop(work);
}

/** A last look before a part goes again. Finding it ends the claim, so the attempt that would follow cannot open. */
export async function readBackBeforeResend(
  publisher: Publisher,
  item: StoredItem,
  post: Post,
): Promise<RecheckFailure | undefined> {
  const resend = item.delivery?.doubt?.resend;
  const found = resend ? await lookFor(publisher, item, post, true) : undefined;
  if (resend === 'person') return undefined;
  if (found?.kind === 'inconclusive') {
    return { kind: 'fail', cause: `not sent again without a person, who must look in the chat: ${found.cause}` };
  }
  if (found?.kind !== 'unavailable') return undefined;
  return {
    kind: 'defer',
    cause: `waiting to read the history first: ${found.cause}`,
    retryAfterMs: found.retryAfterMs,
  };
}

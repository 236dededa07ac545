// Settles an unknown attempt by looking for its post, which carries no risk of a second one.
import { readItem, readRevision, type StoredItem } from '../../queues/items.ts';
import type { Work } from '../../queues/jobs.ts';
import type { Claim } from '../../queues/ledger.ts';
import { openReadBackRecords } from '../../queues/read-back.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import type { Objection } from '../../shared/recheck.ts';
import { splitText } from '../../shared/text/split.ts';
import { withDeadline } from '../deadline.ts';
import type { Post, ReadBack } from '../platforms/adapter.ts';
import type { Publisher } from './lane.ts';

function unknownAttempts({ attempts = [], revision }: StoredItem) {
  return attempts.filter((attempt) => attempt.revision === revision && attempt.outcome === 'unknown');
}

/** Looks for the message of each unknown attempt at this part. One that cannot be looked for yet leaves it all open. */
async function lookFor(publisher: Publisher, item: StoredItem, post: Post, beforeResend: boolean): Promise<ReadBack> {
  const { adapter, bot, config, ledger, log, store } = publisher;
  const ownerUserId = config.current().channelFilter[bot.platform]?.ownerUserId;
  let result: ReadBack = { kind: 'unsupported' };
  for (const { number, startedAt } of unknownAttempts(item).filter(({ part }) => part === post.part)) {
    const query = {
      startedAt,
      beforeResend,
      ownerUserId,
      records: openReadBackRecords(store, bot.platform, post, number),
    };
    const look = await withDeadline(store.windows.platformCallMs, (signal) => adapter.readBack?.(post, query, signal));
    if (look?.kind === 'found') {
      await ledger.found(bot.key, post, look.receipt);
      log.info({ item: item.id }, 'found in the history: it was sent');
      return look;
    }
    if (look && result.kind !== 'unavailable') result = look;
  }
  return result;
}

async function postOf({ bot, store }: Publisher, item: StoredItem, part: number): Promise<Post> {
  const { id: itemId, revision, chatId, threadId } = item;
  const text = splitText((await readRevision(store, item)).text, FACTS[bot.platform])[part - 1] ?? '';
  return { itemId, revision, part, chatId, threadId, text };
}

/** Runs as soon as an attempt is unknown, and again while its marker stays, since the post may still be on its way. */
export async function settleByReadBack(publisher: Publisher, work: Work): Promise<undefined> {
  const { ledger, log, store } = publisher;
  const item = await readItem(store, work.subject);
  if (item && item.state !== 'unconfirmed') return;
  const last = item && unknownAttempts(item).at(-1);
  const look = last && (await lookFor(publisher, item, await postOf(publisher, item, last.part), false));
  if (look?.kind === 'found') return;
  if (look?.kind === 'forbidden') log.warn({ item: work.subject, cause: look.cause }, 'cannot read the history');
  const mayYetFind = look?.kind === 'absent' || look?.kind === 'unavailable';
  if (!last || !mayYetFind || (await store.now()) > last.startedAt + store.windows.silenceMs) await ledger.drop(work);
}

/** A last look before a part goes again. Finding it ends the claim, so the attempt that would follow cannot open. */
export async function readBackBeforeResend(
  publisher: Publisher,
  { item }: Claim,
  post: Post,
): Promise<Objection | undefined> {
  const found = item.resend ? await lookFor(publisher, item, post, true) : undefined;
  if (found?.kind !== 'unavailable' || item.resend === 'person') return undefined;
  return {
    kind: 'defer',
    cause: `waiting to read the history first: ${found.cause}`,
    retryAfterMs: found.retryAfterMs,
  };
}

// The publisher's side of the store. Every script here can be run twice, so each call is repeated until Redis answers.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { backOffMs } from '../shared/back-off.ts';
import { clip } from '../shared/describe.ts';
import { hasCode } from '../shared/errors.ts';
import type { RecheckFailure } from '../shared/gate/recheck.ts';
import type { Receipt } from '../shared/model/item.ts';
import type { AttemptRef, Outcome, PartRef } from '../shared/model/outcome.ts';
import { type ApprovedPost, type Post, postOf } from '../shared/model/post.ts';
import { hashOf, type StoredRevision } from '../shared/model/revision.ts';
import type { Delivery, Prepared, StoredItem } from '../shared/model/stored-item.ts';
import { canonicalTarget } from '../shared/model/target.ts';
import type { Rate } from '../shared/platforms/platform-facts.ts';
import { uncertain } from './connection.ts';
import { revisionKey } from './items.ts';
import { markerOf, type Work } from './jobs.ts';
import { decodeRevision } from './revision-row.ts';
import type { Reply, Store } from './store.ts';

const RETRY_MS = 200;

export interface Lane {
  bot: string;
  chat: string;
}

/** The sole right to send the next part of one item. */
export interface Claim {
  token: string;
  item: StoredItem;
  /** The part, and the hash of the revision that it was taken from. Absent if the store has lost or damaged that. */
  content: { post: Post; hash: string } | undefined;
  /** For a send approved by trust: the scope is still trusted. */
  trusted: boolean;
  /** Earlier posts to this chat may be queued under an @name, so the platform is asked for its names first. */
  mayHaveAlias?: boolean | undefined;
}

/** The lane's head; or how long to wait before asking for it; or nothing, when the lane is empty, busy or paused. */
export type Turn = Claim | { waitMs: number } | undefined;

type TurnResult = Pick<Claim, 'trusted' | 'mayHaveAlias'> & { item?: StoredItem; waitMs?: number };

export type OpenAttempt = {
  itemId: string;
  token: string;
  number: number;
  /** How many tries of the part in a row will have failed, if this one does. */
  failures: number;
  /** By this host's clock, the store vouched for the claim no earlier than this. */
  checkedAt: number;
} & (
  | { post: ApprovedPost }
  /** No call may be made after all, and the attempt is settled as not sent. */
  | { veto: string }
);

/** What this host's config says is to follow the call, and what was prepared for it. */
export interface AttemptTerms {
  redelivery: Delivery['redelivery'];
  rates?: readonly Rate[] | undefined;
  prepared?: Prepared | undefined;
}

export type Ledger = ReturnType<typeof openLedger>;

function storable<Reasoned extends object>(value: Reasoned): Reasoned {
  return 'cause' in value ? { ...value, cause: clip(String(value.cause)).toWellFormed() } : value;
}

/** A failure carries its message id, so that a repeated webhook cannot fail a later attempt. */
type DeliveryReport = Extract<Outcome, { kind: 'sent' | 'refused' }> & { receipt: Receipt };

/** Records a part's outcome from a read-back or a status webhook. */
export async function report(
  store: Store,
  bot: string,
  ref: AttemptRef,
  outcome: DeliveryReport,
  source: 'read-back' | 'webhook',
) {
  const { itemId: id, revision, part, attempt } = ref;
  await store.commit('report', { id, bot, revision, part, attempt, outcome: storable(outcome), source });
}

/** Starts the wait after which an unconfirmed item is sent again. Call it once a card or a notice has reached a person. */
export async function recordTold(store: Store, { id, round }: { id: string; round: number }): Promise<void> {
  await store.run('told', { id, round });
}

/** The latest message ids that the ledger has receipts for in a chat, by any bot, lowest first. */
export async function recentMessageIds(store: Store, target: string): Promise<{ id: number; attemptedAt: number }[]> {
  const entries = await store.read((redis) =>
    redis.zrange(store.key(`message-ids:${canonicalTarget(target)}`), 0, '-1'),
  );
  return entries.map((entry) => entry.split(':').map(Number)).map(([id = 0, attemptedAt = 0]) => ({ id, attemptedAt }));
}

/** A revision as this host read it, and the hash that this host worked out from it. */
interface HeldRevision {
  key: string;
  revision: StoredRevision;
  hash: string;
}

function revisionIn(attachment: string | null, item: StoredItem): HeldRevision | undefined {
  const revision = decodeRevision(attachment);
  return revision && { key: revisionKey(item), revision, hash: hashOf(item, revision) };
}

const newToken = () => randomUUID().slice(-12);

/** Waiting for Redis ends at `stopping` for a claim, and at `giveUp` for the rest. The reconciler resolves what is left. */
export function openLedger(store: Store, host: string, stopping: AbortSignal, giveUp: AbortSignal) {
  async function persist<Result>(step: () => Promise<Result>, until = giveUp): Promise<Result> {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (until.aborted || !hasCode(error, 'UNAVAILABLE', 'UNCERTAIN')) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  /** The job that is running comes back to its own lane, so it needs no wake-up. */
  async function inLane<Result>(script: string, args: object) {
    const reply = await store.evaluate<Result>(script, args);
    store.jobs.wake(reply.pending.filter((marker) => !marker.startsWith('lane:')));
    return reply;
  }

  /** A failover that forgot the end of a claim would leave its lane busy, so it is written until the replicas have it. */
  function endClaim<Result>(script: string, args: () => object): Promise<Reply<Result>> {
    return persist(async () => {
      const reply = await inLane<Result>(script, args());
      if (!(await reply.replicated()) && !stopping.aborted) throw uncertain('too few replicas acknowledged it');
      return reply;
    });
  }

  /** By chat, the revision whose later parts are still to go, so that a long post is read and hashed once. */
  const unfinished = new Map<string, HeldRevision>();

  /** What a script needs in order to claim the lane's next part, and the turn that its reply amounts to. */
  function askForNext(lane: Lane, botGapMs: number) {
    const [token, held] = [newToken(), unfinished.get(lane.chat)];
    function turnOf({ result, attachment }: Reply<TurnResult>): Turn {
      const { item, trusted, mayHaveAlias, waitMs } = result;
      if (waitMs !== undefined) return { waitMs };
      unfinished.delete(lane.chat);
      const part = item?.delivery?.claim?.part;
      if (!item || !part) return undefined;
      const read = held?.key === revisionKey(item) ? held : revisionIn(attachment, item);
      if (read && part < item.content.parts) unfinished.set(lane.chat, read);
      const post = read && postOf(item, read.revision, part);
      return { token, item, trusted, mayHaveAlias, content: post && { post, hash: read.hash } };
    }
    return { next: { ...lane, token, host, botGapMs, held: held?.key }, turnOf };
  }

  return {
    async claimNext(lane: Lane, botGapMs: number): Promise<Turn> {
      const { next, turnOf } = askForNext(lane, botGapMs);
      return turnOf(await persist(() => inLane<TurnResult>('claim', { next }), stopping));
    },

    async refuse({ item, token }: Claim, failure: RecheckFailure): Promise<void> {
      await endClaim('stop', () => ({ id: item.id, token, failure: storable(failure) }));
    },

    /** Has the store check the claimed content against the approval, and open an attempt. Nothing means: make no call. */
    begin({ item, token, content }: Claim, terms: AttemptTerms = { redelivery: 'untold' }) {
      return persist(async (): Promise<OpenAttempt | undefined> => {
        const checkedAt = Date.now();
        const args = { ...terms, id: item.id, token, hash: content?.hash };
        const { result, replicated } = await inLane<{ attempt?: number; failures: number; stopped?: true }>(
          'begin',
          args,
        );
        if (!result.attempt) return undefined;
        const attempt = { itemId: item.id, token, number: result.attempt, failures: result.failures, checkedAt };
        if (result.stopped || !content) return { ...attempt, veto: 'stopped before the platform call' };
        if (!(await replicated()))
          return { ...attempt, veto: 'too few replicas acknowledged the attempt, so no call was made' };
        // The only place where a post becomes an approved one.
        return { ...attempt, post: { ...content.post, attempt: attempt.number } as ApprovedPost };
      });
    },

    /** Records the outcome. Given a lane, the same script claims its next post, unless this host is stopping. */
    async settle(
      { itemId, token, number, failures }: OpenAttempt,
      outcome: Outcome,
      lane?: Lane,
      botGapMs = 0,
    ): Promise<Turn> {
      const asked = lane && askForNext(lane, botGapMs);
      const reply = await endClaim<TurnResult>('settle', () => ({
        id: itemId,
        token,
        attempt: number,
        outcome: storable(outcome),
        backOffMs: backOffMs(failures, store.windows),
        next: stopping.aborted ? undefined : asked?.next,
      }));
      return asked?.turnOf(reply);
    },

    found: (bot: string, ref: PartRef, receipt: Receipt) =>
      persist(() => report(store, bot, ref, { kind: 'sent', receipt }, 'read-back')),

    /** Says that the work cannot be done, so that its job is not added again. */
    async drop(work: Work): Promise<void> {
      await store.read((redis) => redis.zrem(store.key('pending'), markerOf(work)));
    },
  };
}

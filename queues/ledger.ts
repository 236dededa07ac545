// The publisher's side of the store. Every script here can be run twice, so each call is repeated until Redis answers.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '../shared/describe.ts';
import { hasCode } from '../shared/errors.ts';
import type { Receipt } from '../shared/item.ts';
import type { Outcome, PartRef } from '../shared/outcome.ts';
import type { Rate } from '../shared/platforms/platform.ts';
import type { Objection } from '../shared/recheck.ts';
import { uncertain } from './connection.ts';
import { decodeRevision, type StoredItem } from './items.ts';
import { markerOf, type Work } from './jobs.ts';
import type { Store } from './store.ts';
import { targetKey } from './target-key.ts';

const RETRY_MS = 200;

export interface Lane {
  bot: string;
  chat: string;
}

export interface Claim {
  token: string;
  item: StoredItem;
  /** Absent if the store has lost the revision. */
  text: string | undefined;
  part: number;
  /** For a send approved by trust: the scope is still trusted. */
  trusted: boolean;
}

export interface OpenAttempt {
  itemId: string;
  token: string;
  number: number;
  /** By this host's clock, the store vouched for the claim no earlier than this. */
  checkedAt: number;
  /** Why no call may be made after all. The attempt is then settled as not sent. */
  veto: string | undefined;
}

/** After an unknown outcome, a part goes again: not without a person, once one has been told, or with nobody to tell. */
export type Redelivery = 'never' | 'told' | 'untold';

export type Ledger = ReturnType<typeof openLedger>;

function storable<Reasoned extends object>(value: Reasoned): Reasoned {
  return 'cause' in value ? { ...value, cause: clip(String(value.cause)).toWellFormed() } : value;
}

/** A failure names its message too, so that a repeat of it is never taken for word of a later attempt. */
type Word = Extract<Outcome, { kind: 'sent' | 'refused' }> & { receipt: Receipt };

/** Records word of a part from a read-back or a status webhook. */
export async function report(store: Store, bot: string, ref: PartRef, word: Word, source: 'read-back' | 'webhook') {
  const { itemId: id, revision, part } = ref;
  await store.commit('report', { id, bot, revision, part, outcome: storable(word), source });
}

/** Starts the wait after which an unconfirmed item is sent again. Call it once a card or a notice has reached a person. */
export async function recordTold(store: Store, { id, round }: { id: string; round: number }): Promise<void> {
  await store.run('told', { id, round });
}

/** The latest message ids that the ledger has receipts for in a chat, by any bot, lowest first. */
export async function recentMessageIds(store: Store, target: string): Promise<{ id: number; attemptedAt: number }[]> {
  const entries = await store.read((redis) => redis.zrange(store.key(`message-ids:${targetKey(target)}`), 0, '-1'));
  return entries.map((entry) => entry.split(':').map(Number)).map(([id = 0, attemptedAt = 0]) => ({ id, attemptedAt }));
}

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
    store.jobs.wake(reply.owed.filter((marker) => !marker.startsWith('lane:')));
    return reply;
  }

  /** A failover that forgot the end of a claim would leave its lane busy, so it is written until the replicas have it. */
  function endClaim<Result>(script: string, args: object): Promise<Result> {
    return persist(async () => {
      const { result, replicated } = await inLane<Result>(script, args);
      if (!(await replicated()) && !stopping.aborted) throw uncertain('too few replicas acknowledged it');
      return result;
    });
  }

  return {
    /** The lane's head; or how long to wait; or nothing, when the lane is empty, busy or paused. */
    async claimNext(lane: Lane, botGapMs: number): Promise<Claim | { waitMs: number } | undefined> {
      const token = randomUUID().slice(-12);
      const { result, attachment } = await persist(
        () =>
          inLane<{ item?: StoredItem; trusted: boolean; waitMs?: number }>('claim', { ...lane, token, host, botGapMs }),
        stopping,
      );
      const { item, trusted, waitMs } = result;
      if (!item?.claim) return waitMs === undefined ? undefined : { waitMs };
      return {
        token,
        item,
        trusted,
        part: item.claim.part,
        text: attachment ? decodeRevision(item, attachment).text : undefined,
      };
    },

    async refuse({ item, token }: Claim, objection: Objection): Promise<void> {
      await endClaim('stop', { id: item.id, token, objection: storable(objection) });
    },

    /** Nothing means: make no call. */
    begin({ item, token }: Claim, parts: number, redelivery: Redelivery = 'untold'): Promise<OpenAttempt | undefined> {
      return persist(async () => {
        const checkedAt = Date.now();
        const { result, replicated } = await inLane<{ attempt?: number; stopped?: true }>('begin', {
          id: item.id,
          token,
          parts,
          redelivery,
        });
        if (!result.attempt) return undefined;
        const attempt = { itemId: item.id, token, number: result.attempt, checkedAt };
        if (result.stopped) return { ...attempt, veto: 'stopped before the platform call' };
        return {
          ...attempt,
          veto: (await replicated()) ? undefined : 'too few replicas acknowledged the attempt, so no call was made',
        };
      });
    },

    settle({ itemId, token, number }: OpenAttempt, outcome: Outcome, rates: readonly Rate[]) {
      const args = { id: itemId, token, attempt: number, outcome: storable(outcome) };
      return endClaim<{ more: boolean }>('settle', { ...args, rates: rates.length > 0 ? rates : undefined });
    },

    found: (bot: string, ref: PartRef, receipt: Receipt) =>
      persist(() => report(store, bot, ref, { kind: 'sent', receipt }, 'read-back')),

    /** Says that the work cannot be done, so that its job is not added again. */
    async drop(work: Work): Promise<void> {
      await store.read((redis) => redis.zrem(store.key('owed'), markerOf(work)));
    },
  };
}

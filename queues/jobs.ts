// A BullMQ job is only a wake-up. It names work that the store says is pending and carries no text, so a job that is
// lost, stalled, doubled or retried from a dashboard can publish nothing by itself.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { backOffMs } from '../shared/back-off.ts';
import type { Windows } from '../shared/limits.ts';
import { connectPatiently } from './connection.ts';
import { oneRunEach } from './one-run-each.ts';

const CLOSE_MS = 2000;

export const QUEUES = {
  review: 'review',
  reconcile: 'reconcile',
  publish: (bot: string) => `publish-${bot}`,
  cards: (bot: string) => `cards-${bot}`,
  webhook: (endpoint: string) => `webhook-${endpoint}`,
};

/** A person is waiting for the kinds that are `urgent`, so a process that can do one itself starts at once. */
const KINDS = {
  lane: { queue: QUEUES.publish, name: (chat: string) => `publish to ${chat}`, urgent: true },
  cards: { queue: QUEUES.cards, name: () => 'update cards', urgent: true },
  readback: { queue: QUEUES.publish, name: (id: string) => `read back ${id}`, urgent: false },
  review: {
    queue: () => QUEUES.review,
    name: (personality: string) => `review drafts of ${personality}`,
    urgent: false,
  },
};

/** What a marker `<kind>:<bot>:<subject>` stands for. The subject is a lane's chat, a personality or an item's id. */
export interface Work {
  kind: keyof typeof KINDS | 'reconcile';
  bot: string;
  subject: string;
}

export function markerOf({ kind, bot, subject }: Work): string {
  return `${kind}:${bot}:${subject}`;
}

function workOf(marker: string) {
  const [kind, bot = '', ...rest] = marker.split(':') as [keyof typeof KINDS, ...string[]];
  return { kind, bot, subject: rest.join(':') };
}

/** Returning `againInMs` frees the slot and runs the job again later. */
export type Handler<Data = Work> = (work: Data) => Promise<{ againInMs: number } | undefined>;

export interface Consumer {
  /** Takes no more jobs, and waits for the handlers that are running. */
  close(): Promise<void>;
}

export interface Jobs {
  /** Starts each marker's work, in the background. If that fails the marker remains, and the reconciler wakes it. */
  wake(markers: string[]): void;
  queue(name: string): Promise<Queue>;
  consume<Data = Work>(
    queue: string,
    concurrency: number,
    handler: Handler<Data>,
    onError: (error: Error) => void,
  ): Promise<Consumer>;
  close(): Promise<void>;
}

export const KEEP_FEW = { removeOnComplete: true, removeOnFail: 100 } as const;

/** A job whose handler throws is tried again by BullMQ, at most half an hour later, until the handler gives up. */
export const RETRIED = { attempts: 100_000, backoff: { type: 'custom' } } as const;

export function openJobs(redis: Redis, options: RedisOptions, prefix: string, windows: Windows): Jobs {
  const queues = new Map<string, Promise<Queue>>();
  const adding = new Set<Promise<unknown>>();
  /** For each queue that this process consumes: starts a marker's work without a job, if a slot is free. */
  const startHere = new Map<string, (marker: string) => boolean>();
  let patient: Redis | undefined;
  // These two would otherwise ask Redis once, and fail for good if it were down just then.
  const common = { prefix, skipVersionCheck: true, skipWaitingForReady: true };

  function queue(name: string): Promise<Queue> {
    const opened =
      queues.get(name) ??
      import('bullmq').then(({ Queue }) =>
        new Queue(name, { ...common, connection: redis, streams: { events: { maxLen: 100 } } }).on('error', () => {}),
      );
    queues.set(name, opened);
    return opened;
  }

  function add(marker: string, delay = 0): void {
    const work = workOf(marker);
    const { name, queue: queueOf } = KINDS[work.kind];
    const options = { ...KEEP_FEW, delay, deduplication: { id: marker, keepLastIfActive: true } };
    const added: Promise<unknown> = queue(queueOf(work.bot))
      .then((opened) => opened.add(name(work.subject), work, options))
      .catch(() => {})
      .finally(() => adding.delete(added));
    adding.add(added);
  }

  return {
    queue,
    wake(markers) {
      for (const marker of new Set(markers)) {
        const { kind, bot } = workOf(marker);
        const { queue: queueOf, urgent } = KINDS[kind];
        if (!urgent || !startHere.get(queueOf(bot))?.(marker)) add(marker);
      }
    },
    async consume<Data>(name: string, concurrency: number, handler: Handler<Data>, onError: (error: Error) => void) {
      const { Worker, DelayedError } = await import('bullmq');
      patient ??= connectPatiently(options).setMaxListeners(0);
      const connection = patient;
      const handling = new Set<Promise<unknown>>();
      function track<Result>(work: Promise<Result>): Promise<Result> {
        handling.add(work);
        return work.finally(() => handling.delete(work));
      }
      const runHere = oneRunEach(async (marker) => {
        const later = await handler(workOf(marker) as Data);
        if (later) add(marker, later.againInMs);
      });
      startHere.set(name, (marker) => {
        if (handling.size >= concurrency) return false;
        track(runHere(marker)).catch(onError);
        return true;
      });
      const worker = new Worker(
        name,
        async (job, token) => {
          const later = await track(handler(job.data));
          if (!later) return;
          await job.moveToDelayed(Date.now() + later.againInMs, token);
          throw new DelayedError();
        },
        {
          prefix,
          connection,
          concurrency,
          skipVersionCheck: true,
          lockDuration: windows.jobLockMs,
          // A lock that ran out in an outage holds its lane until the second check after Redis returns.
          stalledInterval: windows.jobLockMs / 5,
          maxStalledCount: Number.MAX_SAFE_INTEGER,
          runRetryDelay: 500,
          settings: {
            backoffStrategy: (failures) =>
              backOffMs(failures, { ...windows, longestBackoffMs: 30 * windows.longestBackoffMs }),
          },
        },
      );
      worker.on('error', onError).on('failed', (_job, error) => onError(error));
      return {
        async close() {
          startHere.delete(name);
          // Without Redis, BullMQ would wait for ever to finish its jobs. They then stall, and another host takes them.
          const closed = worker.close(connection.status !== 'ready').catch(onError);
          while (handling.size > 0) await Promise.allSettled(handling);
          await Promise.race([closed, sleep(CLOSE_MS, undefined, { ref: false })]);
          await Promise.allSettled(handling);
        },
      };
    },
    async close() {
      await Promise.all(adding);
      await Promise.all([...queues.values()].map(async (opened) => (await opened).close()));
      patient?.disconnect();
    },
  };
}

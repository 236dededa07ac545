// A request must fail quickly and say truthfully whether it can have changed anything. So its connection never queues
// or resends a command: one that was not written is UNAVAILABLE, and one that got no answer is UNCERTAIN.
import { once } from 'node:events';
import { type Callback, Redis, type RedisOptions } from 'ioredis';
import { messageOf, OutboxError } from '../shared/errors.ts';
import { formatProblem } from './format.ts';

const DEADLINE_MS = 1500;
/** BullMQ waits for a job for up to 10 s, in which Redis rightly says nothing. */
const BLOCKING_DEADLINE_MS = 12_000;
/** What a server answers when it is up and cannot take the command. */
const REFUSALS = /\b(LOADING|READONLY|MASTERDOWN|NOREPLICAS|MISCONF|BUSY|NOAUTH|NOPERM|UNBLOCKED)\b/;

/** After a failover the old primary is a replica, and only a new connection finds the new one. */
export function isFromReplica(reply: unknown): boolean {
  return reply instanceof Error && reply.message.includes('READONLY');
}

const RECONNECTING: RedisOptions = {
  connectTimeout: DEADLINE_MS,
  // A connection that was cut without a reset would otherwise wait for its answer for many minutes.
  socketTimeout: 2 * DEADLINE_MS,
  retryStrategy: (times) => Math.min(times * 50, 500),
  sentinelRetryStrategy: (times) => Math.min(times * 50, 500),
  reconnectOnError: isFromReplica,
  maxLoadingRetryTime: 250,
  // They would stretch the deadlines during a managed server's maintenance.
  maintNotifications: 'disabled',
  disableClientInfo: true,
};

export type Access = 'read' | 'write';

export function unavailable(cause: string): OutboxError {
  return new OutboxError('UNAVAILABLE', `The outbox's store is unavailable (${cause}). Nothing was sent or changed.`);
}

export function uncertain(cause: string): OutboxError {
  const advice = 'Check the item before trying again, or repeat the request with the same Idempotency-Key.';
  return new OutboxError(
    'UNCERTAIN',
    `The outbox's store did not confirm the write (${cause}), so it may have applied. ${advice}`,
  );
}

/** Turns an ioredis error, which holds the command's arguments, into one that is safe to show. */
export function explain(error: unknown, access: Access): Error {
  const message = messageOf(error);
  const format = /WRONGFORMAT ([\d.]+)/.exec(message)?.[1];
  if (format) return unavailable(formatProblem(format));
  if (/\bOOM\b/.test(message)) {
    return unavailable('Redis is full: raise its maxmemory, or run `ethos outbox prune`');
  }
  if (error instanceof Error && error.name === 'ReplyError') {
    return REFUSALS.test(message) ? unavailable(message) : new Error(message);
  }
  const cause = message.includes('timed out') ? 'Redis did not answer in time' : 'the connection to Redis was lost';
  return access === 'write' ? uncertain(cause) : unavailable(cause);
}

/**
 * On each connection ioredis asks INFO whether the server has loaded its data. Where an ACL forbids that, it goes on,
 * but prints a warning. It takes an empty answer in silence.
 */
export function newConnection(options: RedisOptions): Redis {
  const redis = new Redis(options);
  const info = redis.info.bind(redis);
  redis.info = (...args: unknown[]) => {
    const [checkReady] = args as [Callback<string> | undefined];
    if (typeof checkReady !== 'function') return info(...(args as string[]));
    return info((error, text) => (error?.message.includes('NOPERM') ? checkReady(null, '') : checkReady(error, text)));
  };
  return redis;
}

export async function connectForRequests(options: RedisOptions): Promise<Redis> {
  const redis = newConnection({
    ...options,
    ...RECONNECTING,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    commandTimeout: DEADLINE_MS,
    // Finding the store has just shown that it has loaded its data. After a reconnection it may not have.
    enableReadyCheck: false,
  });
  redis.once('ready', () => Object.assign(redis.options, { enableReadyCheck: true }));
  // Each failed command reports the cause to its own caller.
  redis.on('error', () => {});
  try {
    await once(redis, 'ready', { signal: AbortSignal.timeout(DEADLINE_MS) });
    return redis;
  } catch (error) {
    redis.disconnect();
    throw unavailable(
      error instanceof Error && error.name === 'AbortError' ? 'Redis did not answer in time' : messageOf(error),
    );
  }
}

/** While Redis is busy, sends the commands of a turn of the event loop in one write. */
export function writeTogether({ stream, commandQueue }: Redis): void {
  if (commandQueue.length === 0 || stream.writableCorked) return;
  stream.cork();
  setImmediate(() => stream.uncork());
}

/** For BullMQ's workers and for subscriptions, which wait out an outage. */
export function connectPatiently(options: RedisOptions): Redis {
  const patient = { ...options, ...RECONNECTING, maxRetriesPerRequest: null };
  // Each worker makes its blocking connection by duplicating this one.
  // A worker that is closed during an outage stops listening first, and ioredis would then print each failure.
  const duplicate = (own?: RedisOptions) =>
    newConnection({ ...patient, ...own, socketTimeout: BLOCKING_DEADLINE_MS }).on('error', () => {});
  return Object.assign(newConnection(patient), { duplicate }).on('error', () => {});
}

import type { Redis } from 'ioredis';

/**
 * Sends the commands of one turn of the event loop in one write. Redis then reads them together and makes one fsync for
 * all. Unlike ioredis's auto-pipelining, this never waits for an earlier reply.
 */
export function corked(redis: Redis): Redis {
  const send = redis.sendCommand.bind(redis);
  redis.sendCommand = (...args) => {
    const { stream } = redis;
    if (stream?.writableCorked === 0) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    return send(...args);
  };
  return redis;
}

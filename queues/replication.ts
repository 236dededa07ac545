import type { Redis } from 'ioredis';

const WAIT_MS = 1000;
// WAIT covers only what this connection wrote. A replayed request writes nothing, so something is written for it.
const BARRIER = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], 1)";

/**
 * Returns a check that enough replicas hold everything written so far on the given socket. WAIT blocks its connection,
 * so writes that finish while one is under way share the next.
 */
export function replicationCheck(redis: Redis, barrierKey: string, replicas: number) {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<boolean> | undefined;

  const wait = async () => {
    next = undefined;
    const [, acknowledged] = await Promise.all([redis.eval(BARRIER, 1, barrierKey), redis.wait(replicas, WAIT_MS)]);
    return acknowledged >= replicas;
  };

  return async (socket: Redis['stream']): Promise<boolean> => {
    if (!next) {
      next = running.then(wait).catch(() => false);
      running = next;
    }
    // A new socket may lead to a new master that never saw the write.
    return (await next) && redis.stream === socket;
  };
}

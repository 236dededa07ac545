import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { reachStore } from '../../infra/redis/reach-store.ts';
import { stallFreeFolder, startRedisServer } from '../support/redis-server.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

export async function scratchServer(args = [], binary = undefined) {
  const server = await startRedisServer({ args, binary, under: stallFreeFolder() });
  onTestFinished(server.stop);
  return server;
}

/** A reached store with one connection, both closed by `close` or at the end of the test. */
export async function openStore(env, stateDir = scratchFolder()) {
  const store = await reachStore(stateDir, env);
  const redis = new Redis({ ...store.redis, maxRetriesPerRequest: null, retryStrategy: () => 20 });
  redis.on('error', () => {});
  const close = () => {
    redis.disconnect();
    return store.release();
  };
  onTestFinished(close);
  return { store, redis, close };
}

export function refusal(env, stateDir = scratchFolder()) {
  return openStore(env, stateDir).then(
    () => Promise.reject(new Error('The store was reached.')),
    (error) => error,
  );
}

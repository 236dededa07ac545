import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { reachStore } from '../../infra/redis/reach-store.ts';
import { startRedisServer } from '../support/redis-server.ts';

/** A folder that holds `files` and lasts for one test. */
export function scratchFolder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'ethos-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), String(text), { mode: 0o755 });
  }
  return root;
}

export async function scratchServer(args = [], binary = undefined) {
  const server = await startRedisServer({ args, binary });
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

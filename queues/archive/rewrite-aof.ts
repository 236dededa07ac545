// Redis only appends to its file, so a deleted key's text stays there until the file is rewritten from memory.
import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal, serverInfo } from '../server-info.ts';
import type { Store } from '../store.ts';

const POLL_MS = 50;

type Rewrite = { kind: 'rewritten' | 'no-file' } | { kind: 'refused' | 'failed'; cause: string };

async function untilNoRewriteRuns(store: Store, signal: AbortSignal | undefined) {
  for (;;) {
    const info = await serverInfo(store, 'persistence');
    if (info.aof_rewrite_in_progress !== '1' && info.aof_rewrite_scheduled !== '1') return info;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Resolves once the append-only file holds nothing that was deleted before this call, or says why it still may. */
export async function rewriteAof(store: Store, signal?: AbortSignal): Promise<Rewrite> {
  // A rewrite that is already running took its snapshot too early.
  const { aof_enabled: enabled } = await untilNoRewriteRuns(store, signal);
  if (enabled === undefined) return { kind: 'refused', cause: 'Redis does not say whether it keeps one' };
  if (enabled === '0') return { kind: 'no-file' };
  const refusal = await store.read((redis) =>
    redis.bgrewriteaof().then(
      () => undefined,
      (error) => (isRefusal(error) ? error.message : Promise.reject(error)),
    ),
  );
  // One that began since the wait above is as good as our own.
  if (refusal && !refusal.includes('already in progress')) {
    return { kind: 'refused', cause: `Redis refused BGREWRITEAOF (${refusal.trim()})` };
  }
  const { aof_last_bgrewrite_status: outcome } = await untilNoRewriteRuns(store, signal);
  if (outcome === 'ok') return { kind: 'rewritten' };
  return { kind: 'failed', cause: 'Redis could not rewrite it, which needs free disk for a second copy of the store' };
}

export function leftOnDiskLine(rewrite: Rewrite): string | undefined {
  return 'cause' in rewrite ? `Pruned text may still be in the append-only file: ${rewrite.cause}.` : undefined;
}

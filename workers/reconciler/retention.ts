import { pruneItems } from '../../queues/archive/prune.ts';
import { leftOnDiskLine, rewriteAof } from '../../queues/archive/rewrite-aof.ts';
import { runDaily } from '../../queues/fleet/maintenance.ts';
import { DAY } from '../../shared/limits.ts';
import type { WorkerContext } from '../role.ts';

/** Prunes what is older than `retention.days`, once a day and when that setting changes. */
export async function applyRetention({ store, config, log }: WorkerContext, signal: AbortSignal): Promise<void> {
  const { retention, settling, problems } = config.current();
  const { days } = retention;
  // A file that is being saved, or is broken, may read as 3 days where 365 were meant.
  if (days === undefined || settling || problems.some(({ bot, personality }) => !bot && !personality)) return;
  await runDaily(store, `retention:${days}`, async () => {
    const before = Math.max((await store.now()) - days * DAY, 0);
    const pruned = await pruneItems({ store, config, signal, principal: { name: 'retention', role: 'admin' } }, before);
    if (pruned > 0) log.info({ pruned, days }, 'pruned finished items');
    // Also when nothing was pruned now: the last run may have stopped before its rewrite.
    const rewrite = await rewriteAof(store, signal);
    const leftOnDisk = leftOnDiskLine(rewrite);
    if (rewrite.kind === 'failed') throw new Error(leftOnDisk);
    if (leftOnDisk) log.warn(leftOnDisk);
  });
}

import type { StandInOptions } from './stand-in.ts';

/** A token bucket: `burst` posts at once, and one more every `everyMs`. */
export interface Quota {
  key: string;
  burst: number;
  everyMs: number;
}

/** Returns a function that takes one post from every quota and returns 0, or takes none and returns the wait in ms. */
export function quotaKeeper({ rateLimits = true }: StandInOptions): (quotas: Quota[]) => number {
  const fullAt = new Map<string, number>();
  return (quotas) => {
    if (!rateLimits) return 0;
    const now = Date.now();
    const refillMs = ({ key }: Quota) => Math.max(0, (fullAt.get(key) ?? 0) - now);
    const waitMs = Math.max(...quotas.map((quota) => refillMs(quota) - (quota.burst - 1) * quota.everyMs));
    if (waitMs > 0) return waitMs;
    for (const quota of quotas) fullAt.set(quota.key, now + refillMs(quota) + quota.everyMs);
    return 0;
  };
}

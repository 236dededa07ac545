import { setTimeout as sleep } from 'node:timers/promises';

/** A sleep that ends early, and quietly, when the signal aborts. */
export function abortableSleep(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

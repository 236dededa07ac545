import { onTestFinished, vi } from 'vitest';

/**
 * From now on, a timer of exactly one of these lengths in this process runs out on `runOut`. So a deadline can
 * be too long for any pause of the machine to reach, and still pass at once, at the point that the test chooses.
 */
export function holdTimers(...lengthsMs) {
  const [set, clear] = [setTimeout, clearTimeout];
  const held = new Map();
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal('setTimeout', (callback, delay, ...args) => {
    const timer = set(callback, delay, ...args);
    if (lengthsMs.includes(delay)) held.set(timer, () => callback(...args));
    return timer;
  });
  vi.stubGlobal('clearTimeout', (timer) => {
    held.delete(timer);
    clear(timer);
  });
  function runOut() {
    // The loop also reaches a timer that a callback sets.
    for (const [timer, callback] of held) {
      clearTimeout(timer);
      callback();
    }
  }
  return { runOut, count: () => held.size };
}

/** The same for the deadline of the platform calls in flight, which `withDeadline` splits into two timers. */
export function holdCallDeadlines({ store }) {
  // A length that no other timer has.
  const ms = Object.assign(store.windows, { platformCallMs: 31_230 }).platformCallMs;
  return holdTimers(0.9 * ms, 0.1 * ms);
}

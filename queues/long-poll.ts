import { maySee } from '../shared/principal.ts';
import type { Request } from './outbox.ts';

/** The announcement of a change can be missed. */
const REREAD_MS = 1000;

/** Reads again each time that the item (or any, for `'*'`) changes, until the value is `enough` or the time is up. */
export async function readUntil<Value>(
  { store, signal, principal }: Request,
  { about, timeoutMs }: { about: string; timeoutMs: number },
  read: () => Promise<Value>,
  enough: (value: Value) => boolean,
): Promise<Value> {
  const deadline = Date.now() + timeoutMs;
  let nudge = () => {};
  const wake = () => nudge();
  const stopListening = store.changes.listen(about, ({ state, personalityId }) => {
    if (state !== 'sending' && maySee(principal, personalityId)) wake();
  });
  signal?.addEventListener('abort', wake);
  try {
    for (;;) {
      const nudged = new Promise<void>((resolve) => {
        nudge = resolve;
      });
      const value = await read();
      const left = deadline - Date.now();
      if (enough(value) || left <= 0 || signal?.aborted) return value;
      const timer = setTimeout(wake, Math.min(left, REREAD_MS));
      await nudged;
      clearTimeout(timer);
    }
  } finally {
    stopListening();
    signal?.removeEventListener('abort', wake);
  }
}

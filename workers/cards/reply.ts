import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../shared/limits.ts';
import { withDeadline } from '../deadline.ts';
import { cardCallMs, type ListenerContext } from './messenger.ts';

const LONGEST_WAIT_MS = 3 * SECOND;

/**
 * Makes a platform call in answer to a person, outside the lane. A failure is reported, and gives undefined. A burst of
 * cards can use up the chat's allowance, so one short rate limit is waited out.
 */
export async function reply<Result>(
  { store, messenger, onError }: ListenerContext,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  for (let mayWait = true; ; mayWait = false) {
    try {
      return await withDeadline(cardCallMs(store.windows), call);
    } catch (error) {
      const failure = messenger.failureOf(error);
      const waitMs = (failure.kind === 'not_sent' && failure.retryAfterMs) || Number.POSITIVE_INFINITY;
      if (!mayWait || waitMs > LONGEST_WAIT_MS) return void onError(failure.cause);
      await sleep(waitMs);
    }
  }
}

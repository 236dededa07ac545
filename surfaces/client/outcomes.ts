import { setTimeout as sleep } from 'node:timers/promises';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { LIMITS, SECOND } from '../../shared/limits.ts';
import type { OutboxEvent } from '../../shared/model/event.ts';
import { isOutage } from './failures.ts';

export interface Following {
  /** The id of the last event that was dealt with. Without it, from the start. */
  after?: string | undefined;
  personality?: string | undefined;
  /** `false` ends at the last outcome so far. Otherwise it ends only with the signal, and outlasts a restart of the outbox. */
  follow?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export async function* outcomes(
  api: Pick<OutboxApi, 'events'>,
  { after, personality, follow = true, signal }: Following = {},
): AsyncGenerator<OutboxEvent> {
  for (let cursor = after; !signal?.aborted; ) {
    const page = await api
      .events({ after: cursor, personality, wait: follow ? LIMITS.waitSeconds : 0 }, signal)
      .catch((error) => {
        if (!signal?.aborted && !(follow && isOutage(error))) throw error;
      });
    yield* page?.events ?? [];
    cursor = page?.nextCursor ?? cursor;
    if (page?.events.length) continue;
    if (!follow) return;
    // An outbox that is down or closing answers at once.
    await sleep(SECOND / 4);
  }
}

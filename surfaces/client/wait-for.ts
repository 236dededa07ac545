import { setTimeout as sleep } from 'node:timers/promises';
import type { Input, OutboxApi, Output } from '../../shared/api/schemas.ts';
import { LIMITS, SECOND } from '../../shared/limits.ts';
import { endsWait, isUndecided } from '../../shared/model/life-cycle.ts';
import { isOutage } from './failures.ts';

/** MCP clients give a call up after 60 s, and the tool still has to run. */
export const TOOL_WAIT_SECONDS = 45;

export interface Waiting {
  /** Without it, the wait lasts until the item is decided or expires. */
  seconds?: number | undefined;
  /** `settled`, the default, also waits for the delivery. */
  until?: Input<'show'>['until'];
  /** A hold ends a wait, unless this is set. */
  throughHolds?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** The item once its outcome is known, or as it stands when the time is up. The outbox may restart in between. */
export async function waitFor(
  api: Pick<OutboxApi, 'show'>,
  id: string,
  { seconds = Number.POSITIVE_INFINITY, until = 'settled', throughHolds, signal }: Waiting = {},
): Promise<Output<'show'>> {
  const deadline = Date.now() + seconds * SECOND;
  const left = () => Math.max(0, deadline - Date.now());
  for (;;) {
    try {
      const shown = await api.show({ id, until, wait: Math.min(left() / SECOND, LIMITS.waitSeconds) }, signal);
      const isParked = throughHolds && isUndecided(shown.item.state);
      if (left() === 0 || (endsWait(shown.item, until) && !isParked)) return shown;
    } catch (error) {
      if (!isOutage(error) || left() === 0) throw error;
    }
    // An outbox that is down or closing answers at once.
    await sleep(Math.min(left(), 250), undefined, { signal });
  }
}

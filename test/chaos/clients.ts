// The outbox as its users reach it: over HTTP, through whichever gateway is up.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../shared/errors.ts';
import { httpApi } from '../../surfaces/client/http-api.ts';
import { HUNG_MS } from './waits.ts';

/** A request that times out gets twice as long at its next try, so that retries cannot swamp a slow fleet. */
const FIRST_TIMEOUT_MS = 3000;
const NOT_FOUND_TRIES = 10;
const REFUSALS = ['CONFLICT', 'RECENTLY_REJECTED'];
/** NOT_FOUND can come from a deposed primary. */
const TRY_AGAIN = ['UNAVAILABLE', 'GATEWAY_NOT_ACTIVE', 'UNCERTAIN', 'NOT_FOUND'];

export function clientOf(gateways, key, random) {
  const apis = new Map();
  function apiAt(url, timeoutMs) {
    const name = `${url} ${timeoutMs}`;
    if (!apis.has(name)) apis.set(name, httpApi({ url, key, timeoutMs, retryMs: 0 }));
    return apis.get(name);
  }

  async function once(operation, input, timeoutMs) {
    // A few requests go to a frozen gateway, which acts on them long after their sender has moved on.
    const anyGateway = random.chance(0.01);
    const url = random.pick(gateways.filter(({ url, frozen }) => url && (anyGateway || !frozen)))?.url;
    return url && apiAt(url, timeoutMs)[operation](input);
  }

  /**
   * Asks until the outbox answers; or just once, if `impatient`. The result is `acknowledged`, `refused`, or `unknown`
   * when a try went unanswered and no later one succeeded: that try may have applied, or may yet.
   */
  async function ask(operation, input, { impatient = false } = {}) {
    const start = Date.now();
    let doubtful = false;
    let cause;
    let timeoutMs = FIRST_TIMEOUT_MS;
    let notFound = 0;
    for (;;) {
      const triedAt = Date.now();
      try {
        const answer = await once(operation, input, timeoutMs);
        if (answer) return { result: 'acknowledged', answer, doubtful, start, triedAt, end: Date.now() };
      } catch (error) {
        if (!hasCode(error, ...REFUSALS, ...TRY_AGAIN)) throw error;
        cause = error;
        doubtful ||= error.code === 'UNCERTAIN';
        if (Date.now() >= triedAt + timeoutMs) timeoutMs *= 2;
        const final = REFUSALS.includes(error.code) || (error.code === 'NOT_FOUND' && ++notFound === NOT_FOUND_TRIES);
        if (final || impatient) return { result: doubtful ? 'unknown' : 'refused', doubtful, start, end: Date.now() };
      }
      if (Date.now() > start + HUNG_MS) throw new Error(`No gateway answered "${operation}".`, { cause });
      await sleep(100 + random.below(200));
    }
  }

  /** Every page of a list. */
  async function all(operation, field, input) {
    const entries = [];
    let cursor;
    do {
      const { answer } = await ask(operation, { ...input, limit: 200, cursor });
      entries.push(...answer[field]);
      cursor = answer.nextCursor ?? undefined;
    } while (cursor);
    return entries;
  }
  return { ask, all };
}

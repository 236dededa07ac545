// The outbox as its users reach it: over HTTP, through whichever gateway is up.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../shared/errors.ts';
import { httpApi } from '../../surfaces/client/http-api.ts';

const PATIENCE_MS = 90_000;
const REFUSALS = ['CONFLICT', 'RECENTLY_REJECTED'];
/** NOT_FOUND can come from a deposed primary. */
const TRY_AGAIN = ['UNAVAILABLE', 'GATEWAY_NOT_ACTIVE', 'UNCERTAIN', 'NOT_FOUND'];

export function clientOf(gateways, key, random) {
  const apis = new Map();
  function apiAt(url) {
    if (!apis.has(url)) apis.set(url, httpApi({ url, key, timeoutMs: 3000, retryMs: 0 }));
    return apis.get(url);
  }

  async function once(operation, input) {
    // A few requests go to a frozen gateway, which acts on them long after their sender has moved on.
    const anyGateway = random.chance(0.01);
    const url = random.pick(gateways.filter(({ url, frozen }) => url && (anyGateway || !frozen)))?.url;
    return url && apiAt(url)[operation](input);
  }

  /**
   * Asks until the outbox answers; or just once, if `impatient`. The result is `acknowledged`, `refused`, or `unknown`
   * when a try went unanswered and no later one succeeded: that try may have applied, or may yet.
   */
  async function ask(operation, input, { impatient = false } = {}) {
    const start = Date.now();
    let doubtful = false;
    let cause;
    for (;;) {
      const triedAt = Date.now();
      try {
        const answer = await once(operation, input);
        if (answer) return { result: 'acknowledged', answer, doubtful, start, triedAt, end: Date.now() };
      } catch (error) {
        if (!hasCode(error, ...REFUSALS, ...TRY_AGAIN)) throw error;
        cause = error;
        doubtful ||= error.code === 'UNCERTAIN';
        const final = REFUSALS.includes(error.code) || (error.code === 'NOT_FOUND' && Date.now() > start + 2000);
        if (final || impatient) return { result: doubtful ? 'unknown' : 'refused', doubtful, start, end: Date.now() };
      }
      if (Date.now() > start + PATIENCE_MS) throw new Error(`No gateway answered "${operation}".`, { cause });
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

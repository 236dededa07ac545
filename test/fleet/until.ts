import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and returns it. A failed question counts as "not yet". */
export async function until<Answer>(what: string, ask: () => Answer | Promise<Answer>, patienceMs = 60_000) {
  const deadline = Date.now() + patienceMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause });
}

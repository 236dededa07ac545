import type { Outcome } from '../../shared/model/outcome.ts';
import type { Post } from '../../shared/model/post.ts';
import type { Adapter, Reach } from './adapter.ts';
import { asPreflightFailure, type Failure } from './failure.ts';

type Calls = Omit<Adapter, 'send' | 'sendNotice'> & { send(post: Post, signal: AbortSignal): Promise<Outcome> };

function asReach({ kind, cause }: Failure): Reach {
  return { kind: kind === 'refused' ? 'refused' : 'unchecked', cause };
}

/** Wraps calls that throw their library's errors, and returns those errors as the failures that `Adapter` promises. */
export function guarded(label: string, failureOf: (error: unknown) => Failure, calls: Calls): Adapter {
  function explain(error: unknown, signal: AbortSignal): Failure {
    const failure = failureOf(error);
    if (failure.kind !== 'unknown' || !signal.aborted) return failure;
    return { kind: 'unknown', cause: `${label} did not answer in time` };
  }

  async function send(post: Post, signal: AbortSignal): Promise<Outcome> {
    if (signal.aborted) return { kind: 'not_sent', cause: `time ran out before the call to ${label}` };
    if (!post.text.isWellFormed()) {
      return { kind: 'refused', cause: 'The text holds half of a surrogate pair, which cannot be sent. Edit it out.' };
    }
    return calls.send(post, signal).catch((error) => explain(error, signal));
  }

  const { preflight, reach } = calls;
  return {
    ...calls,
    send,
    sendNotice: send,
    preflight:
      preflight &&
      ((post, signal) => preflight(post, signal).catch((error) => asPreflightFailure(explain(error, signal)))),
    reach: reach && ((chatId, signal) => reach(chatId, signal).catch((error) => asReach(explain(error, signal)))),
    identify: (signal) =>
      calls.identify(signal).catch((error) => {
        throw new Error(explain(error, signal).cause);
      }),
  };
}

import type { Change } from '../../shared/model/amendment.ts';
import type { Outcome } from '../../shared/model/outcome.ts';
import type { Attachment } from '../../shared/model/part.ts';
import type { Post } from '../../shared/model/post.ts';
import { totalBytes } from '../../shared/platforms/file-layout.ts';
import type { Adapter, Reach, ReadFile, SendContext } from './adapter.ts';
import { asPreflightFailure, type Failure } from './failure.ts';

type Calls = Omit<Adapter, 'send' | 'sendNotice'> & {
  send(post: Post, signal: AbortSignal, context: SendContext): Promise<Outcome>;
  /** Edits or deletes a message. Finding that already done counts as `sent`, so that the call can be repeated. */
  amend?(post: Post, change: Change, signal: AbortSignal): Promise<Outcome>;
};

const WITHOUT_FILES: SendContext = {
  readFile() {
    throw new Error('A post with files needs a way to read them.');
  },
};

/** Counts the bytes that a call takes, and gives it no more once it has ended. */
function metered(source: ReadFile) {
  let [taken, ended] = [0, false];
  return {
    async *readFile(file: Attachment) {
      for await (const piece of source(file)) {
        if (ended) throw new Error('The call has ended.');
        taken += piece.length;
        yield piece;
      }
    },
    end(): number {
      ended = true;
      return taken;
    },
  };
}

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

  async function send(post: Post, signal: AbortSignal, context = WITHOUT_FILES): Promise<Outcome> {
    if (signal.aborted) return { kind: 'not_sent', cause: `time ran out before the call to ${label}` };
    if (!post.text.isWellFormed()) {
      return { kind: 'refused', cause: 'The text holds half of a surrogate pair, which cannot be sent. Edit it out.' };
    }
    if (post.change) {
      const outcome = calls.amend?.(post, post.change, signal).catch((error) => explain(error, signal));
      return outcome ?? { kind: 'refused', cause: `${label} cannot change a message once it is sent.` };
    }
    const { readFile, end } = metered(context.readFile);
    const outcome = await calls.send(post, signal, { ...context, readFile }).catch((error) => explain(error, signal));
    const taken = end();
    // A request that carries the files, and never got all their bytes, is incomplete and cannot have posted.
    const isIncomplete = !context.prepared?.uploads && taken < totalBytes(post.files);
    if (outcome.kind !== 'unknown' || !isIncomplete) return outcome;
    return { kind: 'not_sent', cause: `the upload did not finish: ${outcome.cause}` };
  }

  function withSafeError<Answer>(call: (signal: AbortSignal) => Promise<Answer>) {
    return (signal: AbortSignal) =>
      call(signal).catch((error) => {
        throw new Error(explain(error, signal).cause);
      });
  }

  const { preflight, prepare, reach, lookUp, listChats } = calls;
  return {
    ...calls,
    send,
    sendNotice: send,
    preflight:
      preflight &&
      ((post, signal) => preflight(post, signal).catch((error) => asPreflightFailure(explain(error, signal)))),
    prepare:
      prepare &&
      ((post, signal, readFile) =>
        prepare(post, signal, readFile).catch((error) => asPreflightFailure(explain(error, signal)))),
    reach: reach && ((chatId, signal) => reach(chatId, signal).catch((error) => asReach(explain(error, signal)))),
    lookUp:
      lookUp &&
      ((chatId, signal) => lookUp(chatId, signal).catch((error) => asPreflightFailure(explain(error, signal)))),
    listChats: listChats && withSafeError(listChats),
    identify: withSafeError(calls.identify),
  };
}

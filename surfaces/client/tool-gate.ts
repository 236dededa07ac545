// A tool runs only after this process has taken the approval, which the outbox hands out once.
import { randomUUID } from 'node:crypto';
import type { Input, OutboxApi } from '../../shared/api/schemas.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Item } from '../../shared/model/item.ts';
import { isUndecided } from '../../shared/model/life-cycle.ts';
import { canonicalJson } from '../../shared/text/canonical-json.ts';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';
import { isOutage } from './failures.ts';
import { waitFor } from './wait-for.ts';

/** A tool's own error text is not reported: it may quote the arguments or a credential. */
export const TOOL_FAILED = 'the tool answered with an error';

export type ToolCall = Omit<Input<'proposeToolCall'>, 'claim' | 'claimToken' | 'idempotencyKey'>;

export interface Cleared {
  kind: 'cleared';
  item: Item;
  /** Run the tool with these: they are what was approved. */
  arguments: unknown;
  /** Claiming again with this succeeds only while the call may still run. */
  claimToken: string;
  /** Set when a person changed the arguments. It is for the model, along with the tool's result. */
  editNotice?: string | undefined;
}

/** `waiting`: the identical call, made again later, picks up the decision. */
export interface Withheld {
  kind: 'waiting' | 'refused';
  message: string;
  item?: Item | undefined;
  cause?: unknown;
}

interface Asking {
  waitSeconds: number | undefined;
  signal: AbortSignal | undefined;
  /** Whether the caller can run arguments that a person has changed. If not, it gets a refusal that holds them. */
  takesEdits: boolean;
}

/** Asks whether a call may run. An ungated call costs one request. Whatever goes wrong, the answer is not to run. */
export async function askToRun(api: OutboxApi, call: ToolCall, asking: Asking): Promise<Cleared | Withheld> {
  const { signal } = asking;
  const decision = await proposeAndClaim(api, call, asking);
  if (decision.kind !== 'cleared' || !signal?.aborted) return decision;
  // The caller gave up while the claim was on its way. Without a report, the call would show as unconfirmed.
  await reportRun(api, decision.item, 'cancelled by its caller before the tool was started');
  return notRun(call.tool, decision.item, signal.reason);
}

/** Asks whether a call that stopped for input may go on: it may while its claim stands and nothing is paused. */
export async function askToResume(api: OutboxApi, call: Cleared, signal?: AbortSignal): Promise<Cleared | Withheld> {
  const { item, claimToken } = call;
  try {
    await api.claim({ id: item.id, claimToken, acceptEdits: true });
    signal?.throwIfAborted();
    return call;
  } catch (cause) {
    return {
      kind: 'refused',
      item,
      cause,
      message: `This call of ${item.tool} has NOT been continued. ${messageOf(cause)}`,
    };
  }
}

export function notRun(tool: string, item: Item | undefined, cause: unknown): Withheld {
  return { kind: 'refused', item, cause, message: `This call of ${tool} has NOT run. ${messageOf(cause)}` };
}

async function proposeAndClaim(
  api: OutboxApi,
  call: ToolCall,
  { waitSeconds, signal, takesEdits }: Asking,
): Promise<Cleared | Withheld> {
  let item: Item | undefined;
  try {
    signal?.throwIfAborted();
    const args = snapshotOf(call.arguments ?? {});
    const claimToken = randomUUID();
    // Neither claim is given the signal: one that was cut off would spend the approval on nothing.
    const proposal = await api.proposeToolCall({ ...call, arguments: args, claim: true, claimToken });
    if (proposal.claimed) return { kind: 'cleared', item: proposal.item, arguments: args, claimToken };

    item = proposal.item;
    let latest: { item: Item; message: string } = proposal;
    if (isUndecided(item.state) && waitSeconds !== 0) {
      latest = await waitFor(api, item.id, {
        seconds: waitSeconds,
        until: 'decided',
        throughHolds: waitSeconds === undefined,
        signal,
      }).catch((error) => {
        if (signal?.aborted || isOutage(error)) return proposal;
        throw error;
      });
      item = latest.item;
    }
    if (isUndecided(item.state)) {
      const next = 'Make the identical call again later to pick up the decision.';
      return { kind: 'waiting', item, message: `${latest.message} ${next}` };
    }
    if (item.state !== 'approved') return { kind: 'refused', item, message: latest.message };
    signal?.throwIfAborted();
    if (!takesEdits) {
      // A proposal claims only the arguments that it holds, whatever has been edited since the wait ended.
      const again = await api.proposeToolCall({ ...call, arguments: args, claim: true, claimToken });
      if (again.claimed) return { kind: 'cleared', item: again.item, arguments: args, claimToken };
      return { kind: 'refused', item: again.item, message: again.message };
    }
    const claimed = await api.claim({ id: item.id, claimToken, acceptEdits: true });
    const approved = canonicalJson(claimed.arguments);
    const editNotice =
      approved === canonicalJson(args)
        ? undefined
        : `A person changed the arguments before approving. ${call.tool} was run with these, not yours: ${approved}`;
    return { kind: 'cleared', item: claimed.item, arguments: claimed.arguments, claimToken, editNotice };
  } catch (cause) {
    return notRun(call.tool, item, cause);
  }
}

/** A copy that the caller cannot change during the wait. A Date or a NaN is refused, since JSON would alter it. */
function snapshotOf(args: unknown): unknown {
  const json = stringifyJson(args, 0, (_key, value) => {
    const isContainer = Array.isArray(value) || Object.getPrototypeOf(value ?? {}) === Object.prototype;
    if (!isContainer) canonicalJson(value);
    return value;
  });
  return parseJson(json);
}

/** Never throws: the tool has run either way, and a call with no report shows as unconfirmed and is not repeated. */
export async function reportRun(api: OutboxApi, { id }: Item, failure?: string): Promise<void> {
  await api.result({ id, error: failure }).catch(() => {});
}

/**
 * For a call that is cancelled after it has started, whose result may never come. An ungated one ends here, since nobody
 * was asked about it. An approved one is left to show as unconfirmed: its approver has to know that it may have run.
 */
export async function reportCancelled(api: OutboxApi, item: Item): Promise<void> {
  if (item.rule !== 'gated') await reportRun(api, item, 'cancelled by its caller after the tool was started');
}

export type FinishRun = (failure?: string) => Promise<void>;

/** Reports a cancellation through `signal`, until the returned function reports the end of the run. */
export function startRun(api: OutboxApi, item: Item, signal: AbortSignal | undefined): FinishRun {
  const onAbort = () => void reportCancelled(api, item);
  signal?.addEventListener('abort', onAbort, { once: true });
  return (failure) => {
    signal?.removeEventListener('abort', onAbort);
    return reportRun(api, item, failure);
  };
}

// A tool runs only after this process has taken the approval, which the outbox hands out once.
import { randomUUID } from 'node:crypto';
import type { Input, OutboxApi } from '../../shared/api/schemas.ts';
import { hasCode, messageOf } from '../../shared/errors.ts';
import type { Item } from '../../shared/item.ts';
import { isUndecided } from '../../shared/life-cycle.ts';
import { canonicalJson } from '../../shared/text/canonical-json.ts';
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
}

/** `waiting`: the identical call, made again later, picks up the decision. */
export interface Withheld {
  kind: 'waiting' | 'refused';
  message: string;
  item?: Item | undefined;
  cause?: unknown;
}

/** Asks for leave to run a call. An ungated call costs one request. Whatever goes wrong, the answer is not to run. */
export async function askToRun(
  api: OutboxApi,
  call: ToolCall,
  waitSeconds: number | undefined,
  signal?: AbortSignal,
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
    let standing: { item: Item; message: string } = proposal;
    if (isUndecided(item.state) && waitSeconds !== 0) {
      standing = await waitFor(api, item.id, { seconds: waitSeconds, until: 'decided', signal }).catch((error) => {
        if (hasCode(error, 'GATEWAY_NOT_ACTIVE', 'UNAVAILABLE')) return proposal;
        throw error;
      });
      item = standing.item;
    }
    if (isUndecided(item.state)) {
      const next = 'Make the identical call again later to pick up the decision.';
      return { kind: 'waiting', item, message: `${standing.message} ${next}` };
    }
    if (item.state !== 'approved') return { kind: 'refused', item, message: standing.message };
    signal?.throwIfAborted();
    return { kind: 'cleared', ...(await api.claim({ id: item.id, claimToken })), claimToken };
  } catch (cause) {
    return { kind: 'refused', item, cause, message: `This call of ${call.tool} has NOT run. ${messageOf(cause)}` };
  }
}

/** A copy that the caller cannot change during the wait. A Date or a NaN is refused, since JSON would alter it. */
function snapshotOf(args: unknown): unknown {
  const json = JSON.stringify(args, function (this: Record<string, unknown>, key, value) {
    const given = this[key];
    const isContainer = Array.isArray(given) || Object.getPrototypeOf(given ?? {}) === Object.prototype;
    if (!isContainer) canonicalJson(given);
    return value;
  });
  return JSON.parse(json);
}

/** Never throws: the tool has run either way, and a call with no report shows as unconfirmed and is not repeated. */
export async function reportRun(api: OutboxApi, { id }: Item, failure?: string): Promise<void> {
  await api.result({ id, error: failure }).catch(() => {});
}

/** The gated function was not called. The message is written for a model to read. */
export class NotRunError extends Error {
  override readonly name = 'NotRunError';
  /** It still waits for a person, and the identical call picks up the decision. */
  readonly waiting: boolean;
  readonly item: Item | undefined;

  constructor({ kind, message, item, cause }: Withheld) {
    super(message, { cause });
    this.waiting = kind === 'waiting';
    this.item = item;
  }
}

export interface GateOptions extends Pick<ToolCall, 'runId' | 'note' | 'expiresInSeconds' | 'personality'> {
  /** How long a call waits for a person. Without it, until the request is decided or expires. */
  waitSeconds?: number | undefined;
}

/** What the AI SDK passes beside a tool's input, or just a signal. Anything else would reach the tool unseen. */
function isContext(second: unknown): boolean {
  if (typeof second !== 'object' || second === null) return second === undefined;
  return 'toolCallId' in second || Object.keys(second).join() === 'abortSignal';
}

/** Only the first argument is shown and approved. An `abortSignal` in the second, as the AI SDK passes, ends the wait. */
export function gate<Args, Rest extends unknown[], Result>(
  api: OutboxApi,
  tool: string,
  run: (args: Args, ...rest: Rest) => Result | Promise<Result>,
  { waitSeconds, ...terms }: GateOptions = {},
): (args: Args, ...rest: Rest) => Promise<Result> {
  return async (args, ...rest) => {
    const [context, ...others] = rest;
    if (others.length > 0 || !isContext(context)) {
      const fix = 'Only the first argument is approved, so pass all of them in one object.';
      throw new NotRunError({ kind: 'refused', message: `This call of ${tool} has NOT run. ${fix}` });
    }
    const { abortSignal } = Object(context) as { abortSignal?: AbortSignal };
    const leave = await askToRun(api, { ...terms, tool, arguments: args }, waitSeconds, abortSignal);
    if (leave.kind !== 'cleared') throw new NotRunError(leave);
    try {
      const result = await run(leave.arguments as Args, ...rest);
      await reportRun(api, leave.item);
      return result;
    } catch (error) {
      await reportRun(api, leave.item, TOOL_FAILED);
      throw error;
    }
  };
}

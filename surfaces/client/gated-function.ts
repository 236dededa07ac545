// The client's `gate`: wraps a function so that each call of it needs an approval.
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Item } from '../../shared/model/item.ts';
import { askToRun, notRun, startRun, TOOL_FAILED, type ToolCall, type Withheld } from './tool-gate.ts';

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
  /** Called before the function runs with arguments that a person changed. The notice is written for a model. */
  onEdit?: ((notice: string, args: unknown) => void) | undefined;
}

/** The AI SDK hands a tool's result straight to the model, so that is where the model can be told of an edit. */
function withNotice(result: unknown, notice: string): unknown {
  return typeof result === 'string' ? `${result}\n\n${notice}` : { result, notice };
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
  { waitSeconds, onEdit, ...terms }: GateOptions = {},
): (args: Args, ...rest: Rest) => Promise<Result> {
  return async (args, ...rest) => {
    const [context, ...others] = rest;
    if (others.length > 0 || !isContext(context)) {
      const fix = 'Only the first argument is approved, so pass all of them in one object.';
      throw new NotRunError(notRun(tool, undefined, fix));
    }
    const { abortSignal, toolCallId } = Object(context) as { abortSignal?: AbortSignal; toolCallId?: string };
    const decision = await askToRun(
      api,
      { ...terms, tool, arguments: args },
      { waitSeconds, signal: abortSignal, takesEdits: true },
    );
    if (decision.kind !== 'cleared') throw new NotRunError(decision);
    const finish = startRun(api, decision.item, abortSignal);
    const notice = toolCallId === undefined ? undefined : decision.editNotice;
    try {
      if (decision.editNotice) onEdit?.(decision.editNotice, decision.arguments);
      const result = await run(decision.arguments as Args, ...rest);
      await finish();
      return notice ? (withNotice(result, notice) as Result) : result;
    } catch (error) {
      await finish(TOOL_FAILED);
      throw notice ? new Error(`${messageOf(error)}\n\n${notice}`, { cause: error }) : error;
    }
  };
}

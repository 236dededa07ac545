// A server may answer a tool call with `input_required`. The client then repeats the call with the input, and that
// repeat goes on under the first call's approval.
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { MINUTE, WINDOWS } from '../../shared/limits.ts';
import { canonicalJson } from '../../shared/text/canonical-json.ts';
import { askToResume, type Cleared, reportCancelled, type Withheld } from '../client/tool-gate.ts';

/** A client declines by never coming back. The proxy concludes that shortly before the call would show as unconfirmed. */
const INPUT_WAIT_MS = WINDOWS.silenceMs - 2 * MINUTE;

type Params = Record<string, unknown>;

export function callsAwaitingInput(api: OutboxApi) {
  const waiting = new Map<Cleared, { key: string; expiry: NodeJS.Timeout }>();

  function add(call: Cleared, params: Params, requestState: unknown): void {
    const expire = () => {
      waiting.delete(call);
      void reportCancelled(api, call.item);
    };
    waiting.set(call, { key: callKey(params, requestState), expiry: setTimeout(expire, INPUT_WAIT_MS).unref() });
  }

  /** Undefined unless the request continues one of these calls. One that is refused may be tried again. */
  function resume(params: Params, signal: AbortSignal): Promise<Cleared | Withheld> | undefined {
    if (params.inputResponses === undefined && params.requestState === undefined) return undefined;
    const key = callKey(params, params.requestState);
    const [call, entry] = [...waiting].find(([, other]) => other.key === key) ?? [];
    if (!call) return undefined;
    clearTimeout(entry?.expiry);
    waiting.delete(call);
    return askToResume(api, call, signal).then((decision) => {
      if (decision.kind !== 'cleared') add(call, params, params.requestState);
      return decision;
    });
  }

  return { add, resume, calls: () => [...waiting.keys()] };
}

/** Empty for arguments that cannot have been approved. */
function callKey(params: Params, requestState: unknown): string {
  try {
    return JSON.stringify([params.name, canonicalJson(params.arguments ?? {}), requestState]);
  } catch {
    return '';
  }
}

// The proxy relays JSON-RPC and steps in only at a tool call. So paging, resources, prompts, progress, sampling and
// whatever a later revision adds pass through, and the two ends agree on a revision between themselves.
import type { OutboxApi } from '../../shared/api/schemas.ts';
import type { Item } from '../../shared/item.ts';
import { canonicalJson } from '../../shared/text/canonical-json.ts';
import { askToRun, type Cleared, reportRun, TOOL_FAILED, type Withheld } from '../client/tool-gate.ts';
import {
  answerTo,
  errorFor,
  isObject,
  isRequestId,
  type Message,
  type RequestId,
  RPC_ERRORS,
  textResult,
} from './json-rpc.ts';

export interface GateTerms {
  /** Put before each tool's name, to tell this server's gates from another's. */
  name?: string | undefined;
  personality?: string | undefined;
  runId: string;
  waitSeconds: number;
}

export interface Ends {
  toClient(line: string): void;
  toUpstream(line: string): void;
  /** For a line of the upstream's that is not JSON-RPC. */
  toLog(line: string): void;
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Go's JSON parser ignores the case of a key, so an upstream could read `Method` where the gate saw no method. */
function hasLookalike(value: unknown, ...names: string[]): boolean {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.some((key) => !names.includes(key) && names.includes(key.toUpperCase().toLowerCase()));
}

export function gatedRelay(api: OutboxApi, { name, waitSeconds, ...terms }: GateTerms, ends: Ends) {
  const listings = new Set<RequestId>();
  const atGate = new Map<RequestId, AbortController>();
  const running = new Map<RequestId, { request: Message; leave: Cleared }>();
  /** Calls that the upstream has sent back to the client for more input. Each goes on under its first approval. */
  const awaitingInput = new Map<string, Cleared>();
  const unfinished = new Set<Promise<void>>();

  const tell = (message: Message) => ends.toClient(JSON.stringify(message));
  // Written anew, so that the upstream reads what was checked here, whatever its parser makes of a repeated key.
  const forward = (message: Message) => ends.toUpstream(JSON.stringify(message));

  function track(work: Promise<void>): void {
    unfinished.add(work);
    void work.finally(() => unfinished.delete(work));
  }

  function fromClient(line: string) {
    const parsed = parse(line);
    if (parsed === undefined) return tell(errorFor(null, RPC_ERRORS.parse, 'The line is not JSON.'));
    if (!isObject(parsed))
      return tell(errorFor(null, RPC_ERRORS.invalidRequest, 'Send one message a line: batches are not relayed.'));
    const message = parsed as unknown as Message;
    const { id, method, params } = message;

    if (hasLookalike(parsed, 'method', 'params') || hasLookalike(params, 'name', 'arguments'))
      return tell(errorFor(id, RPC_ERRORS.invalidRequest, 'A field is named in the wrong case. Nothing has run.'));
    if (method === 'tools/call') return track(callTool(message));
    if (method === 'tools/list' && isRequestId(id)) listings.add(id);
    const cancelled = method === 'notifications/cancelled' && atGate.get(params?.requestId as RequestId);
    if (cancelled) cancelled.abort();
    else forward(message);
  }

  async function callTool(request: Message): Promise<void> {
    const { id, params = {} } = request;
    if (!isRequestId(id) || atGate.has(id) || running.has(id))
      return tell(errorFor(null, RPC_ERRORS.invalidRequest, 'A tool call needs an id of its own. It has NOT run.'));
    if (typeof params?.name !== 'string' || !isObject(params.arguments ?? {}))
      return tell(errorFor(id, RPC_ERRORS.invalidParams, 'A tool call takes a name and an object of arguments.'));

    const cancel = new AbortController();
    atGate.set(id, cancel);
    const call = { ...terms, tool: name ? `${name}.${params.name}` : params.name, arguments: params.arguments };
    const leave = resume(params) ?? (await askToRun(api, call, waitSeconds, cancel.signal));
    atGate.delete(id);

    if (leave.kind !== 'cleared') return cancel.signal.aborted ? undefined : tell(refusal(request, leave));
    if (cancel.signal.aborted) return reportRun(api, leave.item, 'cancelled by its caller before the tool was started');
    running.set(id, { request, leave });
    forward({ ...request, params: { ...params, arguments: params.arguments && leave.arguments } });
  }

  function resume(params: Record<string, unknown>): Cleared | undefined {
    if (params.inputResponses === undefined && params.requestState === undefined) return undefined;
    const key = callKey(params, params.requestState);
    const leave = awaitingInput.get(key);
    awaitingInput.delete(key);
    return leave;
  }

  function fromUpstream(line: string) {
    const message = parse(line) as Message | undefined;
    if (message?.jsonrpc !== '2.0') return ends.toLog(line);
    const { id, method, result, error } = message;
    if (method !== undefined || !isRequestId(id)) return ends.toClient(line);
    if (listings.delete(id) && result) return tell({ ...message, result: withoutOutputSchemas(result) });

    const call = running.get(id);
    if (!call) return ends.toClient(line);
    running.delete(id);
    if (result?.resultType !== 'input_required')
      return track(finish(call.leave.item, line, Boolean(error || result?.isError)));
    awaitingInput.set(callKey(call.request.params ?? {}, result.requestState), call.leave);
    ends.toClient(line);
  }

  /** A gated call is reported first: until then, the outbox would take the next identical call for this one. */
  async function finish(item: Item, line: string, failed: boolean): Promise<void> {
    const gated = item.rule === 'gated';
    if (!gated) ends.toClient(line);
    await reportRun(api, item, failed ? TOOL_FAILED : undefined);
    if (gated) ends.toClient(line);
  }

  /** No call that is still at the gate will run. */
  function closeGate(): void {
    for (const cancel of atGate.values()) cancel.abort();
  }

  /** Once the upstream has gone. A call that it never answered gets no report, so it shows as unconfirmed. */
  async function end(): Promise<void> {
    closeGate();
    for (const [id, { leave }] of running) {
      const doubt = `The server ended before it answered, so ${leave.item.tool} may have run (${leave.item.id}).`;
      tell(errorFor(id, RPC_ERRORS.internal, `${doubt} It will not be repeated.`));
    }
    await Promise.all(unfinished);
  }

  return { fromClient, fromUpstream, closeGate, end };
}

/** Empty for arguments that cannot have been approved. */
function callKey(params: Record<string, unknown>, requestState: unknown): string {
  try {
    return JSON.stringify([params.name, canonicalJson(params.arguments ?? {}), requestState]);
  } catch {
    return '';
  }
}

/** "Queued" is no error, which would invite a retry. But a caller that asked for a task can read no plain result. */
function refusal(request: Message, { kind, message }: Withheld): Message {
  if (request.params?.task) return errorFor(request.id, RPC_ERRORS.internal, message);
  return answerTo(request, textResult(message, kind === 'refused'));
}

/** Clients throw on a "has NOT run" that does not fit the schema, and any tool can be gated at any moment. */
function withoutOutputSchemas(result: Record<string, unknown>): Record<string, unknown> {
  if (!Array.isArray(result.tools)) return result;
  return { ...result, tools: result.tools.map((tool) => ({ ...tool, outputSchema: undefined })) };
}

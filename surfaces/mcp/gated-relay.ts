// The proxy relays JSON-RPC and steps in only at a tool call. So paging, resources, prompts, progress, sampling and
// whatever a later revision adds pass through, and the two ends agree on a revision between themselves.
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { messageOf } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';
import {
  askToResume,
  askToRun,
  type Cleared,
  reportCancelled,
  reportRun,
  TOOL_FAILED,
  type Withheld,
} from '../client/tool-gate.ts';
import { callsAwaitingInput } from './awaiting-input.ts';
import { withEditNotice } from './edit-notice.ts';
import { answerTo, errorFor, idKey, isObject, type Message, RPC_ERRORS, textResult } from './json-rpc.ts';
import { type CallEnd, followTasks, taskIn } from './tasks.ts';
import { inGraceTime } from './upstream.ts';

export interface ProxyOptions {
  /** Put before each tool's name, to tell this server's gates from another's. */
  name?: string | undefined;
  personality?: string | undefined;
  runId: string;
  waitSeconds: number;
}

export interface Outputs {
  toClient(line: string): void;
  toUpstream(line: string): void;
  /** For a line of the upstream's that is not JSON-RPC. */
  toLog(line: string): void;
}

/** A request sent upstream whose answer the proxy has to read. */
interface Forwarded {
  request: Message;
  /** Set for a tool call. */
  call?: Cleared;
  /** The proxy's own request, whose answer is not for the client. */
  own?: boolean;
}

/** The reason of an abort after which the client expects no answer. */
const CANCELLED = new Error('Its caller cancelled it.');

export function gatedRelay(api: OutboxApi, { name, waitSeconds, ...terms }: ProxyOptions, outputs: Outputs) {
  const atGate = new Map<unknown, AbortController>();
  const forwarded = new Map<unknown, Forwarded>();
  const awaitingInput = callsAwaitingInput(api);
  const tasks = followTasks(
    (request) => forward(request, { own: true }),
    (call) => track(askToResume(api, call)),
  );
  /** By task id, what the model is to be told with the result of a call that a person edited. */
  const taskNotices = new Map<unknown, string>();
  const inFlight = new Set<Promise<unknown>>();

  const gateOf = (tool: string) => (name ? `${name}.${tool}` : tool);
  const answer = (message: Message) => outputs.toClient(stringifyJson(message));

  /** Serialised again, so that the upstream reads what was checked here, whatever its parser makes of a repeated key. */
  function forward(message: Message, watch?: Partial<Forwarded>): void {
    if (watch && idKey(message.id) !== undefined) forwarded.set(idKey(message.id), { request: message, ...watch });
    outputs.toUpstream(stringifyJson(message));
  }

  function track(work: Promise<unknown>): void {
    inFlight.add(work);
    void work.finally(() => inFlight.delete(work));
  }

  function fromClient(line: string) {
    const parsed = tryParse(parseJson, line);
    if (parsed === undefined) return answer(errorFor(null, RPC_ERRORS.parse, 'The line is not JSON.'));
    if (!isObject(parsed))
      return answer(errorFor(null, RPC_ERRORS.invalidRequest, 'Send one message a line: batches are not relayed.'));
    const message = parsed as unknown as Message;
    const { id, method, params } = message;

    if (hasMiscasedKey(parsed, 'method', 'params') || hasMiscasedKey(params, 'name', 'arguments'))
      return answer(errorFor(id, RPC_ERRORS.invalidRequest, 'A field is named in the wrong case. Nothing has run.'));
    if (method === 'tools/call') return track(callTool(message));
    if (method === 'tasks/update') return track(updateTask(message));
    if (method === 'notifications/cancelled') return cancel(message);
    forward(message, /^(tools\/list$|tasks\/)/.test(String(method)) ? {} : undefined);
  }

  async function callTool(request: Message): Promise<void> {
    const { id, params = {} } = request;
    const key = idKey(id);
    if (key === undefined || atGate.has(key) || forwarded.has(key))
      return answer(errorFor(null, RPC_ERRORS.invalidRequest, 'A tool call needs an id of its own. It has NOT run.'));
    if (typeof params?.name !== 'string' || !isObject(params.arguments ?? {}))
      return answer(errorFor(id, RPC_ERRORS.invalidParams, 'A tool call takes a name and an object of arguments.'));

    const abort = new AbortController();
    atGate.set(key, abort);
    const call = { ...terms, tool: gateOf(params.name), arguments: params.arguments };
    const decision = await (awaitingInput.resume(params, abort.signal) ??
      askToRun(api, call, { waitSeconds, signal: abort.signal, takesEdits: true }));
    atGate.delete(key);

    if (decision.kind === 'cleared') {
      const approved = params.arguments || decision.editNotice ? decision.arguments : params.arguments;
      // The request is kept as the client made it, since the client repeats it so when the server asks for input.
      forward({ ...request, params: { ...params, arguments: approved } }, { request, call: decision });
    } else if (abort.signal.reason !== CANCELLED) answer(refusal(request, decision));
  }

  /** Input lets a waiting task go on, so it meets the pause as a resumed call does. */
  async function updateTask(request: Message): Promise<void> {
    const call = tasks.callOf(request.params?.taskId);
    const decision = call && (await askToResume(api, call));
    if (decision && decision.kind !== 'cleared') answer(errorFor(request.id, RPC_ERRORS.internal, decision.message));
    else forward(request);
  }

  function cancel(notification: Message): void {
    const key = idKey(notification.params?.requestId);
    const waiting = atGate.get(key);
    if (waiting) {
      waiting.abort(CANCELLED);
      return;
    }
    // A server does not answer a cancelled request, so no result will come to report.
    const call = forwarded.get(key)?.call;
    if (call) track(reportCancelled(api, call.item));
    if (call && call.item.rule !== 'gated') forwarded.delete(key);
    forward(notification);
  }

  /** The upstream's lines are passed on as they are, but for the list of tools and the result of an edited call. */
  function fromUpstream(line: string) {
    const message = tryParse(JSON.parse, line) as Message | undefined;
    if (message?.jsonrpc !== '2.0') return outputs.toLog(line);
    const key = message.method === undefined ? idKey(message.id) : undefined;
    const { request, call, own } = forwarded.get(key) ?? {};
    forwarded.delete(key);
    if (request?.method === 'tools/list') return track(listTools(parseJson(line) as Message));

    const ended = request && call ? readCallAnswer(call, request, message) : tasks.observe(message, request);
    const notice = call?.editNotice ?? taskNotices.get(request?.params?.taskId);
    const told = notice ? stringifyJson(withEditNotice(parseJson(line) as Message, notice)) : line;
    const passOn = () => (own ? undefined : outputs.toClient(told));
    if (!ended) return passOn();
    const reported = reportRun(api, ended.call.item, ended.failure);
    // A gated call is reported first: until then, the outbox would take the next identical call for this one.
    if (ended.call.item.rule === 'gated') return track(reported.then(passOn));
    track(reported);
    passOn();
  }

  /** Registers the listed tools, so that an admin can unlock them before their first call. The list goes on regardless. */
  async function listTools(message: Message): Promise<void> {
    const listed: { name?: unknown }[] = Array.isArray(message.result?.tools) ? message.result.tools : [];
    const tools = listed.slice(0, LIMITS.registeredTools).map((tool) => gateOf(String(tool?.name)));
    const complain = (error: unknown) => outputs.toLog(`The server's tools were not registered: ${messageOf(error)}`);
    if (tools.length > 0)
      await inGraceTime(api.registerTools({ personality: terms.personality, tools }).catch(complain));
    answer(withoutOutputSchemas(message));
  }

  /** A call that may have reached the server gets no report, and so shows as unconfirmed. */
  function lost({ id }: Message, cause: string, reached: boolean): void {
    const { call, own } = forwarded.get(idKey(id)) ?? {};
    forwarded.delete(idKey(id));
    const standing = call && (reached ? mayHaveRun(call) : `${call.item.tool} has NOT run (${call.item.id}).`);
    const tell = () => answer(errorFor(id, RPC_ERRORS.internal, `No answer from ${cause}. ${standing ?? ''}`.trim()));
    if (call && !reached) track(reportRun(api, call.item, 'the server did not take the call').then(tell));
    else if (!own) tell();
  }

  /** Undefined if the answer leaves the call running. */
  function readCallAnswer(call: Cleared, request: Message, { result, error }: Message): CallEnd | undefined {
    const task = taskIn(result);
    if (task && call.editNotice) taskNotices.set(task.taskId, call.editNotice);
    if (task) return tasks.start(call, request, task);
    if (result?.resultType !== 'input_required')
      return { call, failure: error || result?.isError ? TOOL_FAILED : undefined };
    awaitingInput.add(call, request.params ?? {}, result.requestState);
    return undefined;
  }

  /** No call that is still at the gate will run. */
  function closeGate(): void {
    for (const abort of atGate.values()) abort.abort(new Error('The proxy is stopping.'));
  }

  /**
   * Call once the upstream has gone. A client that hung up has cancelled its calls. Those of a server that died by itself
   * get no report, and so show as unconfirmed.
   */
  async function end(clientHungUp: boolean): Promise<void> {
    const unfinished = [...awaitingInput.calls(), ...tasks.calls()];
    for (const { request, call } of forwarded.values()) {
      if (!call) continue;
      unfinished.push(call);
      answer(errorFor(request.id, RPC_ERRORS.internal, `The server ended before it answered, so ${mayHaveRun(call)}`));
    }
    if (clientHungUp) for (const { item } of unfinished) track(reportCancelled(api, item));
    await Promise.all(inFlight);
  }

  return { fromClient, fromUpstream, lost, closeGate, end };
}

const mayHaveRun = ({ item }: Cleared) => `${item.tool} may have run (${item.id}). It will not be repeated.`;

function tryParse(parse: (text: string) => unknown, line: string): unknown {
  try {
    return parse(line);
  } catch {
    return undefined;
  }
}

/** Go's JSON parser ignores the case of a key, so an upstream could read `Method` where the gate saw no method. */
function hasMiscasedKey(value: unknown, ...names: string[]): boolean {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.some((key) => !names.includes(key) && names.includes(key.toUpperCase().toLowerCase()));
}

/** "Queued" is no error, which would invite a retry. But a caller that asked for a task can read no plain result. */
function refusal(request: Message, { kind, message }: Withheld): Message {
  if (request.params?.task) return errorFor(request.id, RPC_ERRORS.internal, message);
  return answerTo(request, textResult(message, kind === 'refused'));
}

/** Clients throw on a "has NOT run" that does not fit the schema, and any tool can be gated at any moment. */
function withoutOutputSchemas(message: Message): Message {
  const { result } = message;
  if (!Array.isArray(result?.tools)) return message;
  return {
    ...message,
    result: { ...result, tools: result.tools.map((tool) => ({ ...tool, outputSchema: undefined })) },
  };
}

// A remote server, over MCP's Streamable HTTP. Messages are relayed as text, since the SDK's transport would round the
// numbers in approved arguments. No POST is ever repeated, and no redirect is followed.
import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { SECOND } from '../../shared/limits.ts';
import { KEY_SHAPE } from '../../shared/principal.ts';
import { parseJson } from '../../shared/text/exact-json.ts';
import { networkFetch, proxyProblem } from '../../workers/network.ts';
import { fieldsOf } from '../client/reply.ts';
import { mirroredHeaders } from './http-headers.ts';
import { idKey, type Message, revisionOf } from './json-rpc.ts';
import { GRACE_MS, inGraceTime, type OpenUpstream } from './upstream.ts';

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;
const RECONNECT_MS = SECOND;

function checkUrl(given: string): URL {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !KEY_SHAPE.test(given)) return url;
  const rule = "--url takes the server's http:// or https:// address, with no password and no key of the outbox in it.";
  throw new OutboxError('INVALID_INPUT', `${rule} Give a credential with --header.`);
}

/** Where an event stream stands, so that a GET can continue it. */
interface Position {
  lastEventId?: string | undefined;
}

export function httpUpstream(address: string, operatorHeaders: Record<string, string>): OpenUpstream {
  const url = checkUrl(address);
  return async ({ onLine, onLost }) => {
    const closing = new AbortController();
    /** The session's id and revision, before revision 2026-07-28. */
    const session: Record<string, string> = {};
    const inputSchemas = new Map<unknown, unknown>();
    const unanswered = new Map<unknown, { request: Message; stream: AbortController }>();
    const exchanges = new Set<Promise<void>>();
    let handshake: Promise<unknown> = Promise.resolve();
    let endSession = () => {};
    const ended = new Promise<void>((resolve) => {
      endSession = resolve;
    });

    const fetchWith = (method: string, headers: object, signal: AbortSignal, body?: string) =>
      networkFetch(url, {
        method,
        headers: { ...operatorHeaders, ...session, ...headers },
        signal,
        body: body ?? null,
      });

    function receive(json: string): void {
      const { id, method, result } = fieldsOf(json, JSON.parse) as Partial<Message>;
      const key = method === undefined ? idKey(id) : undefined;
      const answered = unanswered.get(key)?.request.method;
      unanswered.delete(key);
      if (answered === 'initialize' && result) session['mcp-protocol-version'] = String(result.protocolVersion);
      if (answered === 'tools/list' && Array.isArray(result?.tools))
        for (const tool of result.tools) inputSchemas.set(tool?.name, tool?.inputSchema);
      // JSON has line breaks only between its tokens.
      if (json.trim()) onLine(json.replace(/[\r\n]/g, ''));
    }

    async function read(response: Response, position: Position, isDone: () => boolean): Promise<void> {
      if (!response.headers.get('content-type')?.startsWith('text/event-stream')) return receive(await response.text());
      const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      try {
        for await (const { id, event = 'message', data } of events ?? []) {
          position.lastEventId = id ?? position.lastEventId;
          if (event === 'message') receive(data);
          if (isDone()) return;
        }
      } catch {
        // A stream that breaks is continued like one that the server closed.
      }
    }

    /** Reads what the server sends by GET, until that is no longer wanted or the server refuses. */
    async function listen(position: Position, signal: AbortSignal, isDone: () => boolean): Promise<void> {
      for (;;) {
        const from = position.lastEventId && { 'last-event-id': position.lastEventId };
        const response = await fetchWith('GET', { accept: 'text/event-stream', ...from }, signal);
        if (!response.ok) return response.body?.cancel();
        await read(response, position, isDone);
        if (isDone()) return;
        await sleep(RECONNECT_MS, undefined, { signal });
      }
    }

    /** Answers with why the message got no answer, if it expected one. */
    async function post(message: Message, line: string, signal: AbortSignal, isAnswered: () => boolean) {
      const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      const response = await fetchWith('POST', { ...types, ...mirroredHeaders(message, inputSchemas) }, signal, line);
      const { ok, status } = response;
      if (!ok) {
        const body = await response.text();
        if (!isAnswered() && idKey(fieldsOf(body, JSON.parse).id) === idKey(message.id)) receive(body);
        // The server has ended the session. Only the client can begin another, by starting the proxy again.
        if (status === 404 && session['mcp-session-id']) setImmediate(endSession);
        const hint = status === 401 ? '; give its credential with --header' : '';
        return { cause: `HTTP ${status}${hint}`, reached: status < 400 || status >= 500 };
      }
      const sessionId = response.headers.get('mcp-session-id');
      if (sessionId) session['mcp-session-id'] = sessionId;
      const position: Position = {};
      if (isAnswered()) await response.body?.cancel();
      else await read(response, position, isAnswered);
      if (!isAnswered() && position.lastEventId) await listen(position, signal, isAnswered).catch(() => {});
      return { cause: 'the response ended early', reached: true };
    }

    async function exchange(message: Message, line: string, after: Promise<unknown>): Promise<void> {
      const key = message.method === undefined ? undefined : idKey(message.id);
      const stream = new AbortController();
      if (key !== undefined) unanswered.set(key, { request: message, stream });
      await after;
      const signal = AbortSignal.any([stream.signal, closing.signal]);
      const { cause, reached } = await post(message, line, signal, () => !unanswered.has(key)).catch((error) => {
        const code = error.cause?.code;
        const problem = proxyProblem(error);
        return { cause: problem ?? code ?? messageOf(error), reached: !problem && !NEVER_CONNECTED.test(code) };
      });
      if (unanswered.delete(key) && !signal.aborted) onLost(message, `${url.origin}: ${cause}`, reached);
      if (message.method === 'notifications/initialized') listen({}, closing.signal, () => false).catch(() => {});
    }

    return {
      ended,
      send(line) {
        const message = parseJson(line) as Message;
        // From revision 2026-07-28 on, a request is cancelled by closing its stream.
        const cancelled =
          message.method === 'notifications/cancelled' && unanswered.get(idKey(message.params?.requestId));
        if (cancelled && revisionOf(cancelled.request)) return cancelled.stream.abort();
        const work = exchange(message, line, handshake).finally(() => exchanges.delete(work));
        exchanges.add(work);
        // Requests travel side by side, so later ones are held until the session stands.
        if (message.method === 'initialize' || message.method === 'notifications/initialized') handshake = work;
      },
      async close() {
        await inGraceTime(Promise.all(exchanges));
        closing.abort();
        if (session['mcp-session-id']) await fetchWith('DELETE', {}, AbortSignal.timeout(GRACE_MS)).catch(() => {});
        return 1;
      },
    };
  };
}

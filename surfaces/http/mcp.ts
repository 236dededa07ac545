import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { apiFor } from '../../queues/api.ts';
import { OutboxError } from '../../shared/errors.ts';
import { producerOf } from '../../shared/principal.ts';
import { type AgentApi, agentApi } from '../client/agent-api.ts';
import { answerTo, idKey, isObject, type Message, revisionOf } from '../mcp/json-rpc.ts';
import { callTool } from '../mcp/tool-calls.ts';
import { authorize, bearerKey, missingKey } from './authenticate.ts';
import { authenticated } from './body-limits.ts';
import type { HttpContext, Routes } from './context.ts';

/** The revisions whose `tools/call` is known here: those before each request named its own, and the first that does. */
const EARLY_REVISIONS: unknown[] = [undefined, '2025-03-26', '2025-06-18', '2025-11-25'];
const NAMED_REVISION = '2026-07-28';

/** MCP clients are not web pages. One that sends an Origin must be on this machine, which DNS rebinding cannot fake. */
function refuseOtherOrigins({ headers: { origin } }: FastifyRequest): void {
  const host = origin && URL.canParse(origin) ? new URL(origin).hostname : '';
  if (origin === undefined || ['localhost', '127.0.0.1', '[::1]'].includes(host)) return;
  throw new OutboxError('FORBIDDEN', '/mcp does not serve web pages of other origins. Send no Origin header.');
}

async function agentOf(context: HttpContext, request: FastifyRequest): Promise<AgentApi> {
  refuseOtherOrigins(request);
  // A browser's session does not count here.
  if (!bearerKey(request)) throw missingKey();
  const principal = await authorize(context, request, 'propose');
  const { personality } = request.query as { personality?: string };
  const personalities = [producerOf(principal, { personality })];
  return agentApi(apiFor(context, { ...principal, personalities }), {});
}

/** A well-formed `send_message`. The SDK's server, web request and stream for it would cost more than the proposal. */
function isPlainSend(message: Message, { headers }: FastifyRequest): boolean {
  const { jsonrpc, id, method, params } = message;
  if (jsonrpc !== '2.0' || idKey(id) === undefined || method !== 'tools/call') return false;
  if (params?.name !== 'send_message' || !isObject(params.arguments) || params.task) return false;
  const named = revisionOf(message);
  const stated = headers['mcp-protocol-version'];
  if (named === undefined) return EARLY_REVISIONS.includes(stated);
  return (
    named === NAMED_REVISION &&
    stated === named &&
    headers['mcp-method'] === method &&
    headers['mcp-name'] === params.name
  );
}

async function openSdk(closing: AbortSignal) {
  const [{ createMcpHandler }, { mcpServers }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('../mcp/server.ts'),
  ]);
  const serverFor = mcpServers();
  const handler = createMcpHandler(({ authInfo }) => serverFor(() => authInfo?.extra?.agent as AgentApi));
  closing.addEventListener('abort', () => void handler.close());

  return async (request: FastifyRequest, reply: FastifyReply, agent: AgentApi) => {
    const hungUp = new AbortController();
    reply.raw.once('close', () => hungUp.abort());
    const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const response = await handler.fetch(
      new Request('http://localhost/mcp', { method: request.method, headers, signal: hungUp.signal }),
      { parsedBody: request.body, authInfo: { token: '', clientId: '', scopes: [], extra: { agent } } },
    );
    reply.status(response.status).headers(Object.fromEntries(response.headers));
    return reply.send(response.body ? Readable.fromWeb(response.body as ReadableStream) : undefined);
  };
}

/** Stateless, so any host of the fleet can answer any request. */
export const mcpRoute: Routes = (app, context) => {
  let sdk: ReturnType<typeof openSdk> | undefined;
  app.route({
    method: ['POST', 'GET', 'DELETE'],
    url: '/mcp',
    ...authenticated(
      (request) => agentOf(context, request),
      async (agent, request, reply) => {
        reply.header('cache-control', 'no-store');
        const message: Message = Object(request.body);
        if (isPlainSend(message, request))
          return answerTo(
            message,
            await callTool(() => agent, 'send_message', message.params?.arguments, context.closing),
          );
        sdk ??= openSdk(context.closing);
        return (await sdk)(request, reply, agent);
      },
    ),
  });
};

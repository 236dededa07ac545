import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { delayOf, type Journal } from './journal.ts';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';
import { readBody } from './request-body.ts';
import type { Fault, SeenRequest, StandIn, StandInOptions } from './stand-in.ts';

export interface Reply {
  status: number;
  json: unknown;
  headers?: Record<string, string>;
}

/** A method that waits, such as a long poll, watches `response` for `close`. */
export type Method = (request: SeenRequest, response: ServerResponse) => Reply | Promise<Reply>;

/** How one platform names its calls and words its errors. */
export interface Dialect {
  basePath: string;
  isPosting(call: Pick<SeenRequest, 'method' | 'chatId'>): boolean;
  methods: Record<string, Method>;
  read(http: IncomingMessage, body: SeenRequest['body']): Pick<SeenRequest, 'method' | 'token' | 'chatId'>;
  rateLimited(retryAfterMs: number): Reply;
  error(name?: string): Reply;
  badToken: Reply;
  serverError: Reply;
  unknownMethod: Reply;
}

export interface HttpStandIn extends StandIn {
  /** The live table: add or wrap entries to teach the stand-in more of the API. */
  methods: Record<string, Method>;
  /** For WebSocket upgrades. */
  server: Server;
}

export function bearerOf(http: IncomingMessage): string {
  return http.headers.authorization?.split(' ')[1] ?? '';
}

export async function startHttpStandIn(dialect: Dialect, journal: Journal, options: StandInOptions) {
  async function serve(http: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readBody(http);
    const call = dialect.read(http, body);
    const request = { ...call, posting: dialect.isPosting(call), body, time: Date.now() };
    const fault = journal.admit(request);
    const run = () => dialect.methods[request.method]?.(request, response) ?? dialect.unknownMethod;

    let reply = !fault || ('stored' in fault && fault.stored) ? await run() : undefined;
    if (options.latencyMs) await sleep(options.latencyMs);
    if (fault?.kind === 'delay') {
      await delayOf(fault);
      reply ??= await run();
    } else if (fault) return misbehave(fault, dialect, response);
    if (reply) answer(response, reply);
  }

  const server = createServer({ keepAliveTimeout: 75_000 }, (http, response) => {
    serve(http, response).catch(() => answer(response, dialect.serverError));
  });
  const { port, ...listening } = await listenOnLoopback(server);
  const url = `http://${LOOPBACK}:${port}${dialect.basePath}`;
  return { ...journal.observed, ...listening, url, methods: dialect.methods, server } satisfies HttpStandIn;
}

function answer(response: ServerResponse, { status, json, headers }: Reply): void {
  const body = Buffer.from(JSON.stringify(json) ?? '');
  if (status === 204) response.writeHead(status).end();
  else
    response
      .writeHead(status, { 'content-type': 'application/json', 'content-length': body.length, ...headers })
      .end(body);
}

function misbehave(fault: Exclude<Fault, { kind: 'delay' }>, dialect: Dialect, response: ServerResponse): void {
  switch (fault.kind) {
    case 'rate-limit':
      answer(response, dialect.rateLimited(fault.retryAfterMs ?? 1000));
      break;
    case 'bad-token':
      answer(response, dialect.badToken);
      break;
    case 'error':
      answer(response, dialect.error(fault.name));
      break;
    case 'server-error':
      answer(response, dialect.serverError);
      break;
    case 'reset':
      response.socket?.resetAndDestroy();
      break;
    case 'cut-body':
      response.writeHead(200, { 'content-type': 'application/json', 'content-length': 100 });
      response.write('{"ok":tr', () => response.destroy());
      break;
    case 'html':
      // Proxies' error pages quote the path, which for Telegram holds the token.
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<html>Sign in to reach ${response.req.url}</html>`);
      break;
    case 'redirect':
      response.writeHead(307, { location: response.req.url }).end();
      break;
    case 'silence':
      break;
  }
}

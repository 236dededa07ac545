// A scripted model on loopback, without streaming. It refuses and truncates requests as the real services do.
import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';
import {
  type Answer,
  type Conversation,
  type Image,
  imagesIn,
  type Message,
  protocolAt,
  signatureOf,
} from './model-protocols.ts';

/** A string is a final answer. `status` is a raw HTTP reply. To stall, return a promise that never settles. */
export type ModelReply = string | Answer | { status: number; body: string; headers?: Record<string, string> };

/** One call as the model sees it, the same in every protocol. */
export interface ModelRequest {
  path: string;
  apiKey: string | undefined;
  model: string;
  system: string;
  /** What the user said. */
  prompt: string;
  /** Each image that the user showed. */
  images: Image[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The result of every tool call so far, oldest first. */
  toolResults: string[];
  /** Whether the provider would keep the request. */
  stored: boolean;
}

/** The replies in order, or a function of the request. */
export type ModelScript = readonly ModelReply[] | ((request: ModelRequest) => ModelReply | Promise<ModelReply>);

export interface ModelOptions {
  /** Makes each request fit a context of this size, as Ollama does. A token is four characters here. */
  contextTokens?: number;
  /** Refuses a request that holds an image, as a model without vision does. */
  textOnly?: boolean;
}

export interface StandInModel {
  /** Ends in `/v1`, as the AI SDK's `baseURL` does. */
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

export async function startModel(
  script: ModelScript,
  { contextTokens, textOnly }: ModelOptions = {},
): Promise<StandInModel> {
  const requests: ModelRequest[] = [];

  async function answer(http: IncomingMessage) {
    const path = http.url ?? '';
    const protocol = protocolAt(path);
    if (!protocol) return failure(404, `No route ${path}`);
    const received = await json(http);
    const sent = protocol.read(received as never, path);
    const messages = contextTokens ? fitContext(sent.messages, contextTokens * 4) : sent.messages;
    const request = { ...requestOf(http, { ...sent, messages }), images: imagesIn(received) };
    const number = requests.push(request);
    if (textOnly && request.images.length > 0) return failure(400, `${sent.model} does not support image input.`);
    const refusal = refusalOf(path, sent);
    if (refusal) return failure(400, refusal);
    const reply = typeof script === 'function' ? await script(request) : script[number - 1];
    if (reply === undefined) return failure(400, `The script has no reply number ${number}`);
    if (typeof reply === 'object' && 'status' in reply) return reply;
    const body = protocol.write(typeof reply === 'string' ? { text: reply } : reply, number, sent.model);
    return { status: 200, body: JSON.stringify({ id: `reply_${number}`, model: sent.model, ...body }) };
  }

  const server = createServer(async (request, response) => {
    const reply = await answer(request).catch((error) => failure(400, String(error)));
    const headers = 'headers' in reply ? reply.headers : {};
    response.writeHead(reply.status, { 'content-type': 'application/json', ...headers }).end(reply.body);
  });
  const { port, close } = await listenOnLoopback(server);
  return { url: `http://${LOOPBACK}:${port}/v1`, requests, close };
}

/** An error reply with the fields that each protocol's client reads. */
export function failure(status: number, message: string): { status: number; body: string } {
  const error = { type: 'api_error', code: status, status: 'ERROR', message };
  return { status, body: JSON.stringify({ type: 'error', error }) };
}

function requestOf({ url = '', headers }: IncomingMessage, conversation: Conversation): Omit<ModelRequest, 'images'> {
  const { model, tools, messages, stored = false } = conversation;
  const from = (role: Message['role']) => messages.filter((message) => message.role === role).map(({ text }) => text);
  return {
    path: url,
    apiKey: (headers['x-api-key'] ?? headers['x-goog-api-key'])?.toString() || headers.authorization?.split(' ')[1],
    model,
    system: from('system').join(''),
    prompt: from('user').join(''),
    tools,
    toolResults: from('tool'),
    stored,
  };
}

function refusalOf(path: string, { model, tools, messages }: Conversation): string | undefined {
  if (model.startsWith('gpt-5.6') && tools.length > 0 && path.endsWith('/chat/completions')) {
    return `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. Please use /v1/responses instead.`;
  }
  // Gemini checks the first call of each step since the user last spoke.
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  if (turn.some(({ firstCall }) => firstCall && firstCall.signature !== signatureOf(model))) {
    return 'Function call is missing a thought_signature in functionCall parts.';
  }
  return undefined;
}

/** Drops the oldest messages but the system's and the last, and then cuts from the start of what is left. */
function fitContext(messages: Message[], characters: number): Message[] {
  let excess = messages.reduce((sum, { text }) => sum + text.length, 0) - characters;
  const kept = messages.filter(({ role, text }, index) => {
    if (excess <= 0 || role === 'system' || index === messages.length - 1) return true;
    excess -= text.length;
    return false;
  });
  return kept.map((message) => {
    const text = message.text.slice(Math.max(excess, 0));
    excess -= message.text.length;
    return { ...message, text };
  });
}

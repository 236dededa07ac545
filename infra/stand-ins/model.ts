// A scripted model on loopback. It speaks Anthropic's messages and OpenAI's chat completions, without streaming.
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { json } from 'node:stream/consumers';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';

interface Answer {
  text?: string;
  toolCalls?: { name: string; input: unknown }[];
}

/** A string is a final answer. `status` is a raw HTTP reply. To stall, return a promise that never settles. */
export type ModelReply = string | Answer | { status: number; body: string; headers?: Record<string, string> };

/** One call, the same in either protocol. */
export interface ModelRequest {
  path: string;
  apiKey: string | undefined;
  model: string;
  system: string;
  /** What the user said. */
  prompt: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The result of every tool call so far, oldest first. */
  toolResults: string[];
}

/** The replies in order, or a function of the request. */
export type ModelScript = readonly ModelReply[] | ((request: ModelRequest) => ModelReply | Promise<ModelReply>);

export interface StandInModel {
  /** Ends in `/v1`, as the AI SDK's `baseURL` does. */
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

type Content = string | null | undefined | { type: string; text?: string; content?: Content }[];

interface Body {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name?: string; function?: { name: string } }[];
}

export async function startModel(script: ModelScript): Promise<StandInModel> {
  const requests: ModelRequest[] = [];

  async function answer(path: string, headers: IncomingHttpHeaders, body: Body) {
    const request = readRequest(path, headers, body);
    const number = requests.push(request);
    const format = FORMATS.get(path);
    if (!format) return failure(404, `No route ${path}`);
    const reply = typeof script === 'function' ? await script(request) : script[number - 1];
    if (reply === undefined) return failure(400, `The script has no reply number ${number}`);
    if (typeof reply === 'object' && 'status' in reply) return reply;
    const said = typeof reply === 'string' ? { text: reply } : reply;
    return { status: 200, body: JSON.stringify({ id: `reply_${number}`, model: body.model, ...format(said, number) }) };
  }

  const server = createServer(async (request, response) => {
    const reply = await json(request)
      .then((body) => answer(request.url ?? '', request.headers, body as Body))
      .catch((error) => failure(400, String(error)));
    const headers = 'headers' in reply ? reply.headers : {};
    response.writeHead(reply.status, { 'content-type': 'application/json', ...headers }).end(reply.body);
  });
  const { port, close } = await listenOnLoopback(server);
  return { url: `http://${LOOPBACK}:${port}/v1`, requests, close };
}

/** An error reply in the shape that both protocols share. */
export function failure(status: number, message: string): { status: number; body: string } {
  return { status, body: JSON.stringify({ type: 'error', error: { type: 'api_error', message } }) };
}

function readRequest(path: string, headers: IncomingHttpHeaders, body: Body): ModelRequest {
  const from = (role: string) => body.messages.filter((message) => message.role === role).map(({ content }) => content);
  const blocks = from('user').flatMap((content) => (Array.isArray(content) ? content : []));
  const resultBlocks = blocks.filter(({ type }) => type === 'tool_result').map(({ content }) => content);
  return {
    path,
    apiKey: headers['x-api-key']?.toString() || headers.authorization?.replace('Bearer ', ''),
    model: body.model,
    system: [body.system, ...from('system')].map(textOf).join(''),
    prompt: from('user').map(textOf).join(''),
    tools: (body.tools ?? []).flatMap((tool) => tool.function?.name ?? tool.name ?? []),
    toolResults: [...resultBlocks, ...from('tool')].map(textOf),
  };
}

function textOf(content: Content): string {
  return Array.isArray(content) ? content.map((block) => block.text ?? '').join('') : (content ?? '');
}

function asMessage({ text, toolCalls = [] }: Answer, number: number): object {
  const uses = toolCalls.map((call, index) => ({ type: 'tool_use', id: `toolu_${number}_${index}`, ...call }));
  return {
    type: 'message',
    role: 'assistant',
    content: [...(text ? [{ type: 'text', text }] : []), ...uses],
    stop_reason: uses.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 1, output_tokens: 1 },
  };
}

function asChatCompletion({ text, toolCalls }: Answer, number: number): object {
  const calls = toolCalls?.map(({ name, input }, index) => ({
    type: 'function',
    id: `call_${number}_${index}`,
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: 'assistant', content: text ?? null, tool_calls: calls };
  return {
    object: 'chat.completion',
    choices: [{ index: 0, message, finish_reason: calls?.length ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
  };
}

const FORMATS = new Map([
  ['/v1/messages', asMessage],
  ['/v1/chat/completions', asChatCompletion],
]);

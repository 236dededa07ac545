// The wire formats of the model stand-in: Anthropic's Messages, OpenAI's chat completions and Responses, and Gemini's.

export interface Answer {
  text?: string;
  /** Sent in the place that the protocol has for what a model says before it answers. */
  thinking?: string;
  toolCalls?: { name: string; input: unknown }[];
  /** The model ran into its output limit. */
  cutOff?: boolean;
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
  /** The first tool call in an assistant's message, in the protocols that Gemini speaks. */
  firstCall?: { signature: string | undefined } | undefined;
}

export interface Conversation {
  model: string;
  messages: Message[];
  tools: string[];
  stored?: boolean;
}

interface Protocol<Body> {
  read(body: Body, path: string): Conversation;
  write(answer: Answer, number: number, model: string): object;
}

type Content = string | null | undefined | { type?: string; text?: string; content?: Content }[];

function textOf(content: Content): string {
  return Array.isArray(content) ? content.map((block) => block.text ?? '').join('') : (content ?? '');
}

/** Gemini 3 signs its tool calls. */
export function signatureOf(model: string): string | undefined {
  return model.includes('gemini-3') ? 'c2lnbmVkIHRob3VnaHQ=' : undefined;
}

const messages: Protocol<{
  model: string;
  system?: Content;
  messages: { role: Message['role']; content: Content }[];
  tools?: { name: string }[];
}> = {
  read: (body) => ({
    model: body.model,
    tools: (body.tools ?? []).map(({ name }) => name),
    messages: [{ role: 'system' as const, content: body.system }, ...body.messages].flatMap(({ role, content }) => [
      ...(Array.isArray(content) ? content : [])
        .filter(({ type }) => type === 'tool_result')
        .map((result): Message => ({ role: 'tool', text: textOf(result.content) })),
      { role, text: textOf(content) },
    ]),
  }),
  write: ({ text, thinking, toolCalls = [], cutOff }, number) => ({
    type: 'message',
    role: 'assistant',
    content: [
      ...(thinking ? [{ type: 'thinking', thinking, signature: 'signed' }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...toolCalls.map((call, index) => ({ type: 'tool_use', id: `toolu_${number}_${index}`, ...call })),
    ],
    stop_reason: cutOff ? 'max_tokens' : toolCalls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 1, output_tokens: 1 },
  }),
};

const chatCompletions: Protocol<{
  model: string;
  messages: {
    role: Message['role'];
    content: Content;
    reasoning_details?: { data: string }[];
    tool_calls?: { extra_content?: { google?: { thought_signature?: string } } }[];
  }[];
  tools?: { function: { name: string } }[];
}> = {
  read: (body) => ({
    model: body.model,
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    messages: body.messages.map(({ role, content, tool_calls: calls, reasoning_details: details }) => ({
      role,
      text: textOf(content),
      firstCall: calls?.[0] && { signature: details?.[0]?.data ?? calls[0].extra_content?.google?.thought_signature },
    })),
  }),
  write({ text, thinking, toolCalls, cutOff }, number, model) {
    const signature = signatureOf(model);
    // OpenRouter, whose model names start with the maker's, moves the signature to the message.
    const details =
      signature && model.startsWith('google/') ? [{ type: 'reasoning.encrypted', data: signature }] : undefined;
    const calls = toolCalls?.map(({ name, input }, index) => ({
      type: 'function',
      id: `call_${number}_${index}`,
      function: { name, arguments: JSON.stringify(input) },
      extra_content: signature && !details && index === 0 ? { google: { thought_signature: signature } } : undefined,
    }));
    const message = {
      role: 'assistant',
      content: text ?? null,
      reasoning: thinking,
      reasoning_details: details,
      tool_calls: calls,
    };
    return {
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason: cutOff ? 'length' : calls?.length ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    };
  },
};

const responses: Protocol<{
  model: string;
  store?: boolean;
  input: { type?: string; role?: Message['role'] | 'developer'; content?: Content; output?: Content }[];
  tools?: { name: string }[];
}> = {
  read: (body) => ({
    model: body.model,
    stored: body.store ?? true,
    tools: (body.tools ?? []).map(({ name }) => name),
    messages: body.input.map(({ type, role = 'assistant', content, output }) => ({
      role: type === 'function_call_output' ? 'tool' : role === 'developer' ? 'system' : role,
      text: textOf(content ?? output),
    })),
  }),
  write({ text, thinking, toolCalls = [], cutOff }, number) {
    const message = (phase: string, words: string | undefined) => {
      const content = [{ type: 'output_text', text: words, annotations: [] }];
      return words ? [{ type: 'message', role: 'assistant', id: `msg_${number}_${phase}`, phase, content }] : [];
    };
    const calls = toolCalls.map(({ name, input }, index) => ({
      type: 'function_call',
      id: `fc_${number}_${index}`,
      call_id: `call_${number}_${index}`,
      name,
      arguments: JSON.stringify(input),
    }));
    return {
      created_at: Math.floor(Date.now() / 1000),
      output: [...message('commentary', thinking), ...message('final_answer', text), ...calls],
      incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
      usage: { input_tokens: 1, output_tokens: 1 },
    };
  },
};

interface GeminiPart {
  text?: string;
  functionCall?: object;
  thoughtSignature?: string;
  functionResponse?: { response: { content: string } };
}

const generateContent: Protocol<{
  systemInstruction?: { parts: GeminiPart[] };
  contents: { role: 'user' | 'model'; parts: GeminiPart[] }[];
  tools?: { functionDeclarations: { name: string }[] }[];
}> = {
  read: (body, path) => ({
    model: /models\/(.*):/.exec(path)?.[1] ?? '',
    tools: (body.tools ?? []).flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
    messages: [
      { role: 'system', text: textOf(body.systemInstruction?.parts) },
      ...body.contents.flatMap(({ role, parts }): Message[] => {
        const results = parts.flatMap((part) => part.functionResponse?.response.content ?? []);
        if (results.length > 0) return results.map((text) => ({ role: 'tool', text }));
        const call = parts.find((part) => part.functionCall);
        const firstCall = call && { signature: call.thoughtSignature };
        return [{ role: role === 'model' ? 'assistant' : role, text: textOf(parts), firstCall }];
      }),
    ],
  }),
  write({ text, thinking, toolCalls = [], cutOff }, _number, model) {
    const parts = [
      ...(thinking ? [{ text: thinking, thought: true }] : []),
      ...(text ? [{ text }] : []),
      ...toolCalls.map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        thoughtSignature: index === 0 ? signatureOf(model) : undefined,
      })),
    ];
    return { candidates: [{ content: { role: 'model', parts }, finishReason: cutOff ? 'MAX_TOKENS' : 'STOP' }] };
  },
};

const ROUTES: [RegExp, Protocol<never>][] = [
  [/\/v1\/messages$/, messages],
  [/\/(?:v1|v1beta\/openai)\/chat\/completions$/, chatCompletions],
  [/\/v1\/responses$/, responses],
  [/\/v1beta\/models\/[^/]+:generateContent$/, generateContent],
];

/** A route may have a prefix, as it does behind a proxy. */
export function protocolAt(path: string): Protocol<never> | undefined {
  return ROUTES.find(([route]) => route.test(path))?.[1];
}

export interface Image {
  type: string;
  base64: string;
}

/** The ways in which the protocols write an image: Messages, chat completions and Responses, and Gemini's. */
interface ImageBlock {
  source?: { media_type: string; data: string };
  image_url?: string | { url: string };
  inlineData?: { mimeType: string; data: string };
}

export function imagesIn(body: unknown): Image[] {
  if (typeof body !== 'object' || body === null) return [];
  const { source, image_url: link, inlineData } = body as ImageBlock;
  if (source) return [{ type: source.media_type, base64: source.data }];
  if (inlineData) return [{ type: inlineData.mimeType, base64: inlineData.data }];
  const [, type, base64] = /^data:(.*?);base64,(.*)/.exec(typeof link === 'object' ? link.url : (link ?? '')) ?? [];
  return type && base64 ? [{ type, base64 }] : Object.values(body).flatMap(imagesIn);
}

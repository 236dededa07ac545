// One review's conversation with the model. The AI SDK is slow to load, so this file is imported at the first review.
import {
  APICallError,
  generateText,
  type ModelMessage,
  RetryError,
  type StepResult,
  stepCountIs,
  type ToolSet,
} from 'ai';
import type { ModelConfig } from '../../shared/config/config.ts';
import { messageOf } from '../../shared/errors.ts';
import { proxyProblem } from '../network.ts';
import { type Endpoint, endpointOf } from './endpoint.ts';
import { folderTools } from './folder-tools.ts';
import type { Image } from './images.ts';
import { openLanguageModel } from './language-model.ts';
import { withCheckCode, withDraftLast } from './small-context.ts';

const MAX_STEPS = 8;

/** How many characters one tool call may return. Ollama's default context cannot hold a page of the usual length. */
const PAGE_LENGTH = 24_000;
const OLLAMA_PAGE_LENGTH = 6000;

const CUT_SHORT = 'The answer was cut off before its end.';
const DRAFT_NOT_SEEN =
  'The model may not have seen the whole draft. Give it a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH).';

interface Question {
  model: ModelConfig;
  folder: string;
  system: string;
  prompt: string;
  images: Image[];
  signal: AbortSignal;
}

export interface Answer {
  text: string;
  /** Why a PASS in this answer cannot be trusted. */
  doubt?: string | undefined;
}

/** Throws an error that says what to fix. It may quote the server, so it must be redacted before it is shown. */
export async function askModel({ model, folder, system, prompt: draft, images, signal }: Question): Promise<Answer> {
  const endpoint = endpointOf(model);
  const { prompt, code } = endpoint.mayTruncate ? withCheckCode(system, draft) : { prompt: draft };
  const opening = openingMessage(prompt, images);
  try {
    const result = await generateText({
      model: await openLanguageModel(model, endpoint),
      system,
      messages: [opening],
      tools: folderTools(folder, model.provider === 'ollama' ? OLLAMA_PAGE_LENGTH : PAGE_LENGTH),
      stopWhen: stepCountIs(MAX_STEPS),
      // Some servers ignore `tool_choice: none`, and some refuse past tool calls when no tools are declared.
      // So the last step has no tools, and gets what was read as plain text.
      prepareStep({ stepNumber, steps, messages: soFar }) {
        const isLast = stepNumber === MAX_STEPS - 1;
        const messages = isLast ? withoutToolCalls(opening, steps) : soFar;
        return {
          activeTools: isLast ? [] : undefined,
          messages: endpoint.mayTruncate ? withDraftLast(system, messages) : messages,
        };
      },
      maxRetries: 1,
      abortSignal: signal,
    });
    return finalAnswer(result, code);
  } catch (error) {
    throw new Error(explain(RetryError.isInstance(error) ? error.lastError : error, model, endpoint));
  }
}

/** The images come first, since a small context loses the start of a message. */
function openingMessage(text: string, images: Image[]): ModelMessage {
  const shown = images.map(({ file, base64 }) => ({ type: 'image' as const, image: base64, mediaType: file.type }));
  return { role: 'user', content: shown.length > 0 ? [...shown, { type: 'text', text }] : text };
}

function withoutToolCalls(opening: ModelMessage, steps: StepResult<ToolSet>[]): ModelMessage[] {
  const results = steps.flatMap((step) => step.toolResults);
  return [
    opening,
    ...results.flatMap(({ toolName, input, output }): ModelMessage[] => [
      { role: 'assistant', content: `What does ${toolName} give for ${JSON.stringify(input)}?` },
      { role: 'user', content: String(output) },
    ]),
    { role: 'assistant', content: 'May I use another tool?' },
    { role: 'user', content: 'You have no more tool calls. Give your verdict now.' },
  ];
}

function finalAnswer(step: Pick<StepResult<ToolSet>, 'content' | 'finishReason'>, code: string | undefined): Answer {
  // The SDK keeps reasoning apart from text, except for the remarks that OpenAI's models make while they work.
  const text = step.content
    .map((part) => (part.type === 'text' && part.providerMetadata?.openai?.phase !== 'commentary' ? part.text : ''))
    .join('');
  if (code && !text.includes(code)) return { text, doubt: DRAFT_NOT_SEEN };
  const isCutShort = ['length', 'content-filter', 'error'].includes(step.finishReason);
  return { text: code ? text.replaceAll(code, '') : text, doubt: isCutShort ? CUT_SHORT : undefined };
}

function explain(error: unknown, { provider, model }: ModelConfig, endpoint: Endpoint): string {
  const { host } = new URL(endpoint.url);
  const noTunnel = proxyProblem(error);
  if (noTunnel) return `Could not reach ${host}: ${noTunnel}.`;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  // A refusal of the key may quote part of it.
  if (status === 401 || status === 403)
    return `${provider} refused the key (HTTP ${status}). Check apiKey in config.yaml.`;
  const message = messageOf(error);
  const fix = fixFor(status, message, endpoint);
  return `The call to ${model} at ${host} failed${status ? ` (HTTP ${status})` : ''}. ${fix}. ${message}`;
}

/** At a custom address the end of baseUrl chooses the protocol, and a server or a model may speak only one. */
function fixFor(status: number | undefined, message: string, { protocol, isCustom }: Endpoint): string {
  if (status === 429 || (status ?? 0) >= 500) return "Check the provider's status and your quota";
  if (protocol === 'chat-completions' && /\/responses\b|Responses API/i.test(message))
    return 'This model needs the Responses API: end baseUrl in config.yaml with /responses';
  const fix = 'Check baseUrl and model in config.yaml';
  return isCustom && protocol === 'responses' && (status === 404 || status === 405)
    ? `${fix}. If the server has no Responses API, take /responses off the end of baseUrl`
    : fix;
}

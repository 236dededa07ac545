// Opens a model through the one provider package that its protocol needs.
import {
  defaultSettingsMiddleware,
  type JSONValue,
  type LanguageModel,
  type LanguageModelMiddleware,
  wrapLanguageModel,
} from 'ai';
import type { ModelConfig } from '../../shared/config/config.ts';
import { networkFetch } from '../network.ts';
import type { Endpoint } from './endpoint.ts';

// Anthropic requires a cap, and the SDK prints a warning when it has to guess one.
// The others get none: they disagree on its name, and reasoning counts against it.
const ANTHROPIC_DEFAULTS = { maxOutputTokens: 4096 };

// The Responses API keeps each request, and so the draft, unless it is told not to.
const OPENAI_DEFAULTS = { providerOptions: { openai: { store: false } } };

export async function openLanguageModel({ model, apiKey }: ModelConfig, endpoint: Endpoint): Promise<LanguageModel> {
  const options = {
    baseURL: endpoint.url,
    // Left undefined, the SDK would take a key from the environment and send it to whatever baseUrl names.
    apiKey: apiKey ?? '',
    fetch: networkFetch,
  };
  switch (endpoint.protocol) {
    case 'messages':
      return wrapLanguageModel({
        model: (await import('@ai-sdk/anthropic')).createAnthropic(options)(model),
        middleware: defaultSettingsMiddleware({ settings: ANTHROPIC_DEFAULTS }),
      });
    case 'responses':
      return wrapLanguageModel({
        model: (await import('@ai-sdk/openai')).createOpenAI(options).responses(model),
        middleware: defaultSettingsMiddleware({ settings: OPENAI_DEFAULTS }),
      });
    case 'generate-content':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(model);
    case 'chat-completions':
      // Gemini 3 refuses a tool call that comes back without its thought signature. The library stores a signature
      // under the client's name and sends back only what is under "google", and any proxy may have Gemini behind it.
      return wrapLanguageModel({
        model: (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ ...options, name: 'google' })(
          model,
        ),
        middleware: returnReasoningDetails(),
      });
  }
}

/** OpenRouter carries thought signatures in a message's `reasoning_details`, which the library drops. */
function returnReasoningDetails(): LanguageModelMiddleware {
  const detailsByCall = new Map<string, JSONValue>();
  const firstCallId = (parts: { type: string; toolCallId?: string }[]) =>
    parts.find(({ type }) => type === 'tool-call')?.toolCallId ?? '';
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate }) {
      const result = await doGenerate();
      const body = result.response?.body as { choices: { message: { reasoning_details?: JSONValue } }[] };
      const details = body.choices[0]?.message.reasoning_details;
      if (details) detailsByCall.set(firstCallId(result.content), details);
      return result;
    },
    async transformParams({ params }) {
      const prompt = params.prompt.map((message) => {
        const details = message.role === 'assistant' && detailsByCall.get(firstCallId(message.content));
        return details
          ? { ...message, providerOptions: { openaiCompatible: { reasoning_details: details } } }
          : message;
      });
      return { ...params, prompt };
    },
  };
}

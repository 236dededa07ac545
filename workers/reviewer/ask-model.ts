// Everything that touches the AI SDK. It is slow to load, so this file is imported at the first review.

import { APICallError, generateText, RetryError, type StepResult, stepCountIs, type ToolSet } from 'ai';
import type { ModelConfig } from '../../shared/config/config.ts';
import { messageOf } from '../../shared/errors.ts';
import { networkFetch, proxyProblem } from '../network.ts';
import { endpointOf } from './endpoint.ts';
import { folderTools } from './folder-tools.ts';

const MAX_STEPS = 8;

// Anthropic requires a cap, and the SDK prints a warning when it has to guess one.
// The others get none: they disagree on its name, and reasoning counts against it.
const ANTHROPIC_OUTPUT_TOKENS = 4096;

interface Question {
  model: ModelConfig;
  folder: string;
  system: string;
  prompt: string;
  signal: AbortSignal;
}

/** The model's final words. Throws an error that says what to fix. */
export async function askModel({ model, folder, system, prompt, signal }: Question): Promise<string> {
  const endpoint = endpointOf(model);
  try {
    const { text } = await generateText({
      model: await connect(model, endpoint),
      system,
      prompt,
      tools: folderTools(folder),
      stopWhen: stepCountIs(MAX_STEPS),
      // Some servers ignore `tool_choice: none`, and some refuse past tool calls when no tools are declared.
      // So the last step has no tools, and gets what was read as plain text.
      prepareStep: ({ stepNumber, steps }) =>
        stepNumber < MAX_STEPS - 1
          ? undefined
          : { activeTools: [], messages: [{ role: 'user', content: lastPrompt(prompt, steps) }] },
      maxOutputTokens: model.provider === 'anthropic' ? ANTHROPIC_OUTPUT_TOKENS : undefined,
      maxRetries: 1,
      abortSignal: signal,
    });
    return text;
  } catch (error) {
    throw new Error(explain(RetryError.isInstance(error) ? error.lastError : error, model, endpoint));
  }
}

async function connect({ provider, model, apiKey }: ModelConfig, baseURL: string) {
  const settings = {
    baseURL,
    // Left undefined, the SDK would take a key from the environment and send it to whatever baseUrl names.
    apiKey: apiKey ?? '',
    // A redirect would carry the draft, and Anthropic's key header, to a host that nobody configured.
    fetch: networkFetch,
  };
  const client =
    provider === 'anthropic'
      ? (await import('@ai-sdk/anthropic')).createAnthropic(settings)
      : (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ ...settings, name: provider });
  return client.languageModel(model);
}

function lastPrompt(prompt: string, steps: StepResult<ToolSet>[]): string {
  const results = steps.flatMap((step) => step.toolResults);
  const notes = results.map(({ toolName, input, output }) => `${toolName} ${JSON.stringify(input)} gave:\n${output}`);
  return [prompt, ...notes, 'You have no more tool calls. Give your verdict now.'].join('\n\n');
}

function explain(error: unknown, { provider, model }: ModelConfig, endpoint: string): string {
  const noTunnel = proxyProblem(error);
  if (noTunnel) return `Could not reach ${endpoint}: ${noTunnel}.`;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  // A refusal of the key may quote part of it.
  if (status === 401 || status === 403)
    return `${provider} refused the key (HTTP ${status}). Check apiKey in config.yaml.`;
  const busy = status !== undefined && (status === 429 || status >= 500);
  const fix = busy ? "Check the provider's status and your quota" : 'Check baseUrl and model in config.yaml';
  return `The call to ${model} at ${endpoint} failed${status ? ` (HTTP ${status})` : ''}. ${fix}. ${messageOf(error)}`;
}

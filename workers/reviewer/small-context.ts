// Keeps the draft in view on a server with a small context. Ollama's is 4,096 tokens by default, and a chat completion
// can neither raise it nor learn it. Ollama makes a longer request fit, with no error, in two stages: it drops the
// oldest messages, keeping the system prompt and the last message; then it cuts tokens from the start of what is left.
import { randomBytes } from 'node:crypto';
import type { ModelMessage } from 'ai';

/** What surely fits 4,096 tokens beside the tools' definitions and the answer. */
const SAFE_TOKENS = 3000;

/** Errs on the high side: letters and spaces come about four to a token, and no byte takes more than one. */
function mayOverflow(text: string): boolean {
  const others = text.replace(/[a-z ]+/gi, '');
  return (text.length - others.length) / 3 + Buffer.byteLength(others) > SAFE_TOKENS;
}

/** Against the first stage: moves the draft, which is the first message, to the end of a long conversation. */
export function withDraftLast(system: string, messages: ModelMessage[]): ModelMessage[] {
  const [draft, ...rest] = messages;
  if (!draft || rest.length === 0 || !mayOverflow(system + JSON.stringify(messages))) return messages;
  return [
    { role: 'user', content: 'Review the draft in my last message.' },
    ...rest,
    // Some servers refuse a user's message straight after a tool's result or another user's message.
    { role: 'assistant', content: 'Show me the draft that I am to judge.' },
    draft,
  ];
}

/**
 * Against the second stage: a draft that may not fit even alone gets a random code ahead of it, for the model to
 * repeat. A cut that reaches the draft has removed the code first.
 */
export function withCheckCode(system: string, prompt: string): { prompt: string; code?: string } {
  if (!mayOverflow(system + prompt)) return { prompt };
  const code = `READ-${randomBytes(3).toString('hex')}`;
  return { prompt: `When you give your verdict, end your answer with the code ${code}\n\n${prompt}`, code };
}

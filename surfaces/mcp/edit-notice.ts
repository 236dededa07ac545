import { isObject, type Message } from './json-rpc.ts';

function addTo(result: Message['result'], notice: string): Message['result'] {
  if (Array.isArray(result?.content))
    return { ...result, content: [...result.content, { type: 'text', text: notice }] };
  // A finished task holds its tool's result.
  return isObject(result?.result) ? { ...result, result: addTo(result.result, notice) } : result;
}

/** The server's answer, which also tells the model that a person changed the call's arguments. */
export function withEditNotice(answer: Message, notice: string): Message {
  const { error, result } = answer;
  if (error) return { ...answer, error: { ...error, message: `${error.message}\n${notice}` } };
  return { ...answer, result: addTo(result, notice) };
}

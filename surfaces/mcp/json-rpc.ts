// The little of MCP's wire format that is handled without the SDK.
import { isLosslessNumber, type LosslessNumber } from '../../shared/text/exact-json.ts';

export interface Message {
  jsonrpc: '2.0';
  id?: string | number | LosslessNumber | null;
  method?: string;
  params?: Record<string, unknown>;
  result?: Record<string, unknown>;
  error?: { code: number; message: string };
}

export const RPC_ERRORS = { parse: -32700, invalidRequest: -32600, invalidParams: -32602, internal: -32603 };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

/** What matches an answer to its request; undefined if `id` is none. A server may echo the id `1.0` as `1`. */
export function idKey(id: unknown): string | number | undefined {
  if (isLosslessNumber(id)) return Number(id.toString());
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}

export function textResult(text: string, isError: boolean) {
  return { content: [{ type: 'text' as const, text }], ...(isError && { isError }) };
}

/** From revision 2026-07-28 on, each request names its revision, and each result its type. */
export function revisionOf({ params }: Message): unknown {
  return Object(params?._meta)['io.modelcontextprotocol/protocolVersion'];
}

export function answerTo(request: Message, result: Record<string, unknown>): Message {
  return {
    jsonrpc: '2.0',
    id: request.id,
    result: revisionOf(request) ? { ...result, resultType: 'complete' } : result,
  };
}

export function errorFor(id: Message['id'], code: number, message: string): Message {
  return { jsonrpc: '2.0', id: id ?? null, error: { code, message } };
}

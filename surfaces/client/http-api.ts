import { API_PREFIX, type Operation, ROUTES } from '../../shared/api/routes.ts';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { ERROR_STATUS, type ErrorCode, OutboxError } from '../../shared/errors.ts';

export interface Connection {
  /** Where the outbox listens, such as `http://127.0.0.1:3000`. */
  url: string;
  key: string;
}

/** The outbox's operations over HTTP, one request each. */
export function httpApi({ url, key }: Connection): OutboxApi {
  async function call(
    operation: Operation,
    { id, idempotencyKey, ...fields }: Record<string, unknown>,
    signal?: AbortSignal,
  ) {
    const { method, path } = ROUTES[operation];
    const target = new URL(url.replace(/\/+$/, '') + API_PREFIX + path.replace(':id', encodeURIComponent(String(id))));
    const headers: Record<string, string> = { authorization: `Bearer ${key}` };
    if (idempotencyKey) headers['idempotency-key'] = String(idempotencyKey);
    if (method === 'POST') headers['content-type'] = 'application/json';
    else
      for (const [name, value] of Object.entries(fields))
        if (value !== undefined) target.searchParams.set(name, String(value));

    const response = await fetch(target, {
      method,
      headers,
      body: method === 'POST' ? JSON.stringify(fields) : null,
      signal,
      redirect: 'error',
    }).catch(() => {
      throw new OutboxError('UNAVAILABLE', `The outbox at ${target.origin} is unreachable.`);
    });
    const answer = (await response.json()) as { error?: { code: ErrorCode; message: string } };
    if (answer.error && answer.error.code in ERROR_STATUS)
      throw new OutboxError(answer.error.code, answer.error.message);
    return answer;
  }

  const operations = (Object.keys(ROUTES) as Operation[]).map((operation) => [
    operation,
    (input: Record<string, unknown>, signal?: AbortSignal) => call(operation, input, signal),
  ]);
  return Object.fromEntries(operations);
}

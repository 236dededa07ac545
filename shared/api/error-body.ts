// The body of every refusal of the HTTP API: how the server writes it, and how each of its callers reads it.
import { ERROR_STATUS, type ErrorCode, OutboxError } from '../errors.ts';

export function errorBody({ code, message }: OutboxError) {
  return { error: { code, message } };
}

/** Undefined unless the reply is the outbox's own refusal. A proxy's error page says nothing about the request. */
export function readErrorBody(status: number, body: unknown): OutboxError | undefined {
  const { code, message } = Object(Object(body).error) as { code: ErrorCode; message: unknown };
  return ERROR_STATUS[code] === status && typeof message === 'string' ? new OutboxError(code, message) : undefined;
}

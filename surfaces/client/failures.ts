import { type ErrorCode, hasCode, OutboxError } from '../../shared/errors.ts';

/** For a fault that is found before any request is made. */
export function notQueued(fault: string, code: ErrorCode = 'INVALID_INPUT'): OutboxError {
  return new OutboxError(code, `${fault}. Nothing was queued or sent.`);
}

/** The outbox or its store is down, which a wait outlasts. */
export const isOutage = (error: unknown) => hasCode(error, 'GATEWAY_NOT_ACTIVE', 'UNAVAILABLE');

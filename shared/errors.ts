/** Every way an operation can be refused, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  INVALID_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  TARGET_NOT_ALLOWED: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  RECENTLY_REJECTED: 409,
  TOO_LARGE: 413,
  TOO_MANY_PENDING: 429,
  CONFIG_BROKEN: 503,
  GATEWAY_NOT_ACTIVE: 503,
  /** The store was not reached, or refused the write: nothing changed. */
  UNAVAILABLE: 503,
  /** The store took the request and did not confirm it: the write may have applied. */
  UNCERTAIN: 503,
  FILE_STORE_FULL: 507,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A refusal whose message is written for the user: it names the thing, the cause and the fix. */
export class OutboxError extends Error {
  override readonly name = 'OutboxError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Agents written for Ethos know these opening words. */
export function gatewayNotActive(advice: string, what = 'send_message'): OutboxError {
  return new OutboxError('GATEWAY_NOT_ACTIVE', `Gateway not active — ${what} requires gateway mode. ${advice}`);
}

/** Also the answer for another personality's item, so that nobody can tell the two apart. */
export function noSuchItem(id: string): OutboxError {
  return new OutboxError('NOT_FOUND', `No outbox item ${id}.`);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is OutboxError {
  return error instanceof OutboxError && codes.includes(error.code);
}

/** Only the message: platform libraries keep tokens and draft text in an error's other fields. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

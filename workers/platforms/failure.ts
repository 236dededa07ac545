// The outcomes that every adapter words the same way. A cause is built from codes and fixed sentences and never from
// an error's message, which may quote a URL with a token in it, or a reply that quotes the draft.

import { withCertificateFix } from '../../shared/certificate.ts';
import type { Outcome } from '../../shared/model/outcome.ts';
import { proxyProblem } from '../network.ts';

export type Failure = Exclude<Outcome, { kind: 'sent' }>;
export type PreflightFailure = Extract<Outcome, { kind: 'not_sent' | 'refused' }>;
export type Refusal = Extract<Outcome, { kind: 'refused' }>;

/** Raised while finding the host, connecting or shaking hands, so before any of the request was written. */
const BEFORE_REQUEST =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_\w+|UND_ERR_CONNECT_TIMEOUT|ERR_INVALID_URL|ERR_SSL_WRONG_VERSION_NUMBER|UNABLE_TO_\w+|(?:\w+_)?CERT(?:_\w+)?)$/;

interface SystemError {
  code?: unknown;
  syscall?: unknown;
  message?: unknown;
  cause?: SystemError;
  errors?: SystemError[];
}

function failedToConnect({ syscall, message, errors }: SystemError): boolean {
  // node-fetch drops `syscall` and keeps it only in its message.
  return syscall === 'connect' || /reason: connect E/.test(String(message)) || !!errors?.every(failedToConnect);
}

/** For an error that carries no answer from the platform. */
export function transportFailure(label: string, error: unknown): Failure {
  const noTunnel = proxyProblem(error);
  if (noTunnel) return { kind: 'not_sent', cause: `could not connect to ${label}: ${noTunnel}` };
  const outer = (error ?? {}) as SystemError;
  const inner = outer.cause ?? outer;
  const code = typeof inner.code === 'string' && /^[A-Z_0-9]{1,60}$/.test(inner.code) ? inner.code : undefined;
  if (code && (BEFORE_REQUEST.test(code) || failedToConnect(inner))) {
    return { kind: 'not_sent', cause: `could not connect to ${label} (${withCertificateFix(code)})` };
  }
  return unreadable(label, code);
}

export function unreadable(label: string, detail?: string): Failure {
  return { kind: 'unknown', cause: `no readable answer came from ${label}${detail ? ` (${detail})` : ''}` };
}

export function serverFailure(label: string, detail: string): Failure {
  return { kind: 'unknown', cause: `${label} answered with an unexpected error (${detail})` };
}

export function throttled(label: string, retryAfterMs?: number): Failure {
  const wait = retryAfterMs !== undefined && retryAfterMs > 0 && { retryAfterMs: Math.ceil(retryAfterMs) };
  return { kind: 'not_sent', cause: `${label} asked this bot to slow down`, ...wait };
}

export function badToken(label: string, detail: string, fix: string): Failure {
  return { kind: 'not_sent', badToken: true, cause: `${label} refused this bot's credentials (${detail}). ${fix}` };
}

export function refusal(label: string, detail: string, fix: string): Refusal {
  return { kind: 'refused', cause: `${label} refused it: ${detail}. ${fix}` };
}

export function nothingToEdit(label: string): Refusal {
  return refusal(label, 'the message to correct has been deleted', 'Give up this correction, and post anew.');
}

/** A look-up or an upload cannot post, so even when its own outcome is unknown, the post was not sent. */
export function asPreflightFailure(failure: Failure): PreflightFailure {
  return failure.kind === 'unknown' ? { kind: 'not_sent', cause: failure.cause } : failure;
}

/** A read-back that failed, and is worth another try. */
export function asUnavailable(failure: Failure) {
  const wait = failure.kind === 'not_sent' && failure.retryAfterMs && { retryAfterMs: failure.retryAfterMs };
  return { kind: 'unavailable', cause: failure.cause, ...wait } as const;
}

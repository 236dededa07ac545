import { OutboxError } from '../../shared/errors.ts';

/** How long a store may stay silent before a command gives up on it. */
export const REACH_DEADLINE_MS = 1200;

export function unreachable(store: string, cause: string, fix: string): OutboxError {
  return new OutboxError('UNAVAILABLE', `Cannot use ${store}: ${cause}. Nothing was sent. ${fix}`);
}

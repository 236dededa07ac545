import type { Receipt } from './item.ts';

/** What one platform call came to. A `cause` is shown to people and logged, so it holds no token and no draft text. */
export type Outcome =
  | { kind: 'sent'; receipt: Receipt }
  /** Proven not sent, and worth another try. */
  | { kind: 'not_sent'; cause: string; retryAfterMs?: number; badToken?: boolean }
  /** Refused for good. The cause also gives the fix. */
  | { kind: 'refused'; cause: string }
  /** The default: it may or may not have been posted. */
  | { kind: 'unknown'; cause: string };

/** Names one part of one revision, in a nonce, in metadata or in a status webhook. */
export interface PartRef {
  itemId: string;
  revision: number;
  /** From 1. */
  part: number;
}

/** Names the call that sent a part, where the platform reports on each call. */
export interface AttemptRef extends PartRef {
  /** Absent in what a read-back finds, and in the statuses of what 0.1.0 sent. */
  attempt?: number | undefined;
}

import type { IncomingHttpHeaders } from 'node:http';
import type { ReadBackRecords } from '../../queues/read-back.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Receipt } from '../../shared/model/item.ts';
import type { AttemptRef, Outcome } from '../../shared/model/outcome.ts';
import type { Attachment } from '../../shared/model/part.ts';
import type { ApprovedPost, Post } from '../../shared/model/post.ts';
import type { Prepared } from '../../shared/model/stored-item.ts';
import type { PreflightFailure } from './failure.ts';

/**
 * The longest delay that a timer takes, for a library whose own timeout cannot be turned off. Only the caller's signal
 * may end a call: after a host was frozen, a library's timer would fire before an answer waiting in the socket is read.
 */
export const NO_TIMEOUT_MS = 2 ** 31 - 1000;

/** A file's bytes. It throws before the last piece if they are not the approved ones. */
export type ReadFile = (file: Attachment) => AsyncIterable<Uint8Array>;

export interface SendContext {
  readFile: ReadFile;
  prepared?: Prepared | undefined;
}

export type Preparation = PreflightFailure | { kind: 'ready'; prepared?: Prepared };

/** One look for the message that an unknown attempt may have posted. */
export interface ReadBackQuery {
  /** When the attempt began, on the store's clock. */
  startedAt: number;
  /** The part is sent again unless this look finds it, so nothing need be saved for a later one. */
  beforeResend: boolean;
  /** This platform's `ownerUserId`. */
  ownerUserId: string | undefined;
  records: ReadBackRecords;
  prepared?: Prepared | undefined;
}

export type ReadBack =
  | { kind: 'found'; receipt: Receipt }
  /** Not proof that it was not sent: it may be deleted, or still in flight. */
  | { kind: 'absent' }
  /** This kind of chat has no history that a bot can read. */
  | { kind: 'unsupported' }
  /** This bot may not read that history. */
  | { kind: 'forbidden'; cause: string }
  /** A look got no answer where the post may be, and no more can be made. */
  | { kind: 'inconclusive'; cause: string }
  /** Worth asking again. */
  | { kind: 'unavailable'; cause: string; retryAfterMs?: number };

export type Reach =
  | { kind: 'reached' }
  /** A post there would be refused. The cause also gives the fix. */
  | { kind: 'refused'; cause: string }
  | { kind: 'unchecked'; cause: string };

/** `id` and `aliases` are for a platform where a chat can also be addressed by a name. */
export type ChatLookUp =
  PreflightFailure | { kind: 'found'; title?: string | undefined; id?: string; aliases?: string[] };

/** One bot's client for its platform. No method retries, and each gives up when its signal aborts. */
export interface Adapter {
  /** Makes at most one call that can post, or that makes the post's `change`. Never throws. */
  send(post: ApprovedPost, signal: AbortSignal, context?: SendContext): Promise<Outcome>;
  /** The same for the outbox's own words to a contact in the config, which need no approval and hold no draft. */
  sendNotice(notice: Post, signal: AbortSignal): Promise<Outcome>;
  /** Read-only checks before an attempt opens, such as whether a Telegram group is a forum. Never throws. */
  preflight?(post: Post, signal: AbortSignal): Promise<PreflightFailure | undefined>;
  /** For a post with files or a parent: the uploads and look-ups that show nothing, and may be repeated. Never throws. */
  prepare?(post: Post, signal: AbortSignal, readFile: ReadFile): Promise<Preparation>;
  /** Looks for the post in the chat's history. Never throws. */
  readBack?(post: Post, query: ReadBackQuery, signal: AbortSignal): Promise<ReadBack>;
  /** Asks whether this bot can see the chat, without posting. Absent where the platform cannot say. Never throws. */
  reach?(chatId: string, signal: AbortSignal): Promise<Reach>;
  /** Asks what the chat is called. Never throws. */
  lookUp?(chatId: string, signal: AbortSignal): Promise<ChatLookUp>;
  /** The channels that this bot is in, where the platform lists them. Throws an Error whose message is safe to show. */
  listChats?(signal: AbortSignal): Promise<{ id: string; title: string }[]>;
  /** Proves the credentials without posting. Throws an Error whose message is safe to show. */
  identify(signal: AbortSignal): Promise<{ handle: string; withoutLogin?: boolean }>;
  close(): void;
}

/** What a platform says, some time after the call, became of a message that `bot` sent. */
export interface DeliveryReport {
  bot: string;
  ref: AttemptRef;
  outcome: Extract<Outcome, { kind: 'sent' | 'refused' }> & { receipt: Receipt };
}

/** Reads the requests to `/webhooks/<platform>/<bot>`. Each method throws an OutboxError unless the platform sent it. */
export interface Webhook {
  /** The answer to the GET by which the platform checks the address. */
  handshake(config: Config, bot: string, query: Record<string, unknown>): string;
  reports(config: Config, bot: string, request: { headers: IncomingHttpHeaders; body: Buffer }): DeliveryReport[];
}

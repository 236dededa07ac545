// Stand-ins play a platform on loopback, for the real client libraries to talk to. They state the platforms' limits
// themselves and share none with shared/platforms, so that a wrong number there fails a test.

export interface SeenRequest {
  /** `sendMessage`, `chat.postMessage`, `createMessage` and so on. */
  method: string;
  /** Whether this method can post. */
  posting: boolean;
  /** The bot: its token, or for email its sender address. */
  token: string;
  chatId: string;
  body: Record<string, unknown>;
  time: number;
}

export interface SeenFile {
  name: string;
  bytes: number;
  sha256: string;
  /** In the chat itself, or as something to download. */
  shownAs: 'image' | 'file';
  alt?: string | undefined;
}

/** A post's words with its marks acted on, and its formatting as ranges of UTF-16 units. */
export interface Reading {
  text: string;
  spans: { style: string; start: number; end: number; url?: string | undefined; language?: string | undefined }[];
}

/** What a reader of the chat would see. Remove it from `posts` to delete it from the chat. */
export interface SeenPost {
  token: string;
  chatId: string;
  threadId?: string | undefined;
  subject?: string | undefined;
  text: string;
  files?: SeenFile[] | undefined;
  /** The id of the message that it quotes. */
  replyTo?: string | undefined;
  messageId: string;
  time: number;
  /** The message as the platform's API returns it. */
  message: Record<string, unknown>;
  request: SeenRequest;
}

/** With `stored`, the request takes effect before the fault. */
export type Fault =
  | { kind: 'rate-limit'; retryAfterMs?: number }
  | { kind: 'bad-token' }
  /** An error by the platform's own name or code. Without a name, its "no such chat". */
  | { kind: 'error'; name?: string; stored?: boolean }
  | { kind: 'server-error' | 'reset' | 'silence' | 'cut-body' | 'html' | 'redirect'; stored?: boolean }
  /** An ordinary answer after `ms`, or once `until` resolves. */
  | { kind: 'delay'; ms?: number; until?: Promise<unknown>; stored?: boolean };

export type FaultScript = (request: SeenRequest) => Fault | undefined;

export interface StandInOptions {
  /** On unless `false`. */
  rateLimits?: boolean;
  /** How long each answer takes. A post is stored as it arrives. */
  latencyMs?: number;
}

export interface StandIn {
  /** As the platform's config key takes it. */
  url: string;
  posts: SeenPost[];
  requests: SeenRequest[];
  /** The next post to arrive from now on. */
  nextPost(matches?: (post: SeenPost) => boolean): Promise<SeenPost>;
  /** Resolves once there are this many posts, earlier ones included. */
  waitForPosts(count: number): Promise<SeenPost[]>;
  nextRequest(matches?: (request: SeenRequest) => boolean): Promise<SeenRequest>;
  onPost(listener: (post: SeenPost) => void): void;
  /** Queues a fault for one posting request, or for one call of `method`. */
  failNext(fault: Fault, method?: string): void;
  /** Consulted for each request that has no queued fault. Call it with nothing to stop. */
  failWith(script?: FaultScript): void;
  /** Drops every connection and refuses new ones. */
  stopListening(): Promise<void>;
  /** On the same port. */
  resumeListening(): Promise<void>;
  close(): Promise<void>;
}

// What a platform must provide to carry cards. The implementations are in workers/platforms/<name>/cards/.
import type { MessageRef } from '../../queues/cards/records.ts';
import type { Outbox } from '../../queues/outbox.ts';
import type { CardPlatform } from '../../shared/approvers.ts';
import type { HeldBot } from '../../shared/config/config.ts';
import { SECOND, type Windows } from '../../shared/limits.ts';
import type { Attachment } from '../../shared/model/part.ts';
import type { ReadFile } from '../platforms/adapter.ts';
import type { Failure } from '../platforms/failure.ts';
import type { Running } from '../role.ts';
import type { Card, CardFormat } from './card.ts';

export type CardBot = HeldBot<CardPlatform>;

/** `unfit`: the platform will not take this card's text or image, and may take the card without its draft. */
export type CardFailure = Failure | { kind: 'unfit'; cause: string };

interface CardImage {
  file: Attachment;
  readFile: ReadFile;
  caption: string;
}

/** One bot's way to its approvers. Calls throw the library's errors, which only `failureOf` may read. */
export interface Messenger extends CardFormat {
  /** The least time between two edits by the bot, whatever their chats. */
  editGapMs: number;
  /** What a person types before a command's name. */
  commandPrefix: string;
  /** Set when the bot's config lacks something that `listen` needs, such as `no appToken`. */
  lacks?: string | undefined;
  /** Asks the platform whether anything keeps taps from arriving, as in `a webhook at …`. Changes nothing. */
  findListenObstacle?(signal: AbortSignal): Promise<{ obstacle: string; fix: string } | undefined>;
  send(user: string, card: Card, signal: AbortSignal): Promise<MessageRef>;
  /** Resolves only once the person can see the image. */
  sendImage(user: string, image: CardImage, signal: AbortSignal): Promise<void>;
  update(message: MessageRef, card: Card, signal: AbortSignal): Promise<void>;
  failureOf(error: unknown): CardFailure;
  /** Passes approvers' taps and replies to the functions of taps.ts. */
  listen(context: ListenerContext): Listener;
  close(): void;
}

export interface CardContext extends Outbox {
  bot: CardBot;
  messenger: Messenger;
}

/** Errors go to a gateway's log and `ethos status`, or to the terminal of `ethos pair`. */
export interface ListenerContext extends CardContext {
  /** One tap or reply failed, and the listener goes on. */
  onError(error: unknown): void;
  /** Called with the reason while taps cannot be received, and with nothing once they can. */
  onListenError(cause?: string): void;
}

export interface Listener extends Running {
  /** Tells a listener that waits for a lease to ask for it now. */
  retryLease?(): void;
}

/** Shorter than a post's: a card may safely be sent twice, and the chat's other cards wait behind it. */
export function cardCallMs({ platformCallMs }: Windows): number {
  return Math.min(platformCallMs, 10 * SECOND);
}

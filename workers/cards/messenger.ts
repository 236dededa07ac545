import type { Place } from '../../queues/cards/records.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { type CardPlatform, cardBotFor, isCardPlatform } from '../../shared/approvers.ts';
import type { Bot, Config, HeldBot } from '../../shared/config/config.ts';
import { SECOND, type Windows } from '../../shared/limits.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import type { Failure } from '../platforms/failure.ts';
import type { Running } from '../role.ts';
import type { Canvas, Card } from './card.ts';

export type CardBot = HeldBot<CardPlatform>;

/** `unfit`: the platform will not take this card's content, and may take a notice. */
export type CardFailure = Failure | { kind: 'unfit'; cause: string };

/** Where a listener's troubles go: a gateway's log and `ethos status`, or the terminal of `ethos pair`. */
export interface Troubles {
  /** One thing went wrong, and the listener goes on. */
  report(error: unknown): void;
  /** Why taps are not being heard; nothing once they are. */
  deaf(cause?: string): void;
}

export interface Listener extends Running {
  /** Another listener may just have left. */
  nudge?(): void;
}

/** One bot's way to its approvers. Calls throw the library's errors, which only `failureOf` may read. */
export interface Messenger extends Canvas {
  account: string;
  /** The least time between two edits by the bot, whatever their chats. */
  editGapMs: number;
  send(user: string, card: Card, signal: AbortSignal): Promise<Place>;
  update(place: Place, card: Card, signal: AbortSignal): Promise<void>;
  failureOf(error: unknown): CardFailure;
  listen(outbox: Outbox, troubles: Troubles): Listener;
  close(): void;
}

/** Loads only this bot's platform library, and makes no call. */
export async function openMessenger(bot: CardBot): Promise<Messenger> {
  return bot.platform === 'telegram'
    ? (await import('../platforms/telegram/cards/messenger.ts')).openTelegramMessenger(bot)
    : (await import('../platforms/slack/cards/messenger.ts')).openSlackMessenger(bot);
}

export function isCardBot(bot: HeldBot): bot is CardBot {
  return isCardPlatform(bot.platform);
}

/** Whether any new draft could get its card from this bot. No other bot is listened to. */
export function carriesCards(config: Config, bot: Bot): boolean {
  return PLATFORMS.some(
    (platform) =>
      cardBotFor(config, { platform, personalityId: '', botKey: platform === bot.platform ? bot.key : '' }) === bot.key,
  );
}

/** Shorter than a post's: a card may safely be sent twice, and the chat's other cards wait behind it. */
export function cardCallMs({ platformCallMs }: Windows): number {
  return Math.min(platformCallMs, 10 * SECOND);
}

export function backOffMs(failures: number, windows: Windows, longestMs = windows.longestBackoffMs): number {
  return Math.min(windows.firstBackoffMs * 2 ** (failures - 1), longestMs);
}

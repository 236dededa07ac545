// `ethos pair` listens exactly as a gateway does. It takes the lease only if that is free, and it decides any tap that
// comes its way, so it neither cuts a gateway off nor swallows anything.
import { setTimeout as sleep } from 'node:timers/promises';
import { wakeCards } from '../../queues/cards/lanes.ts';
import { foundChat, openChatSearch, openPairing, pairedUser } from '../../queues/cards/pairing.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { type Config, heldBots } from '../../shared/config/config.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { openMessenger } from '../platforms/open-adapter.ts';
import { askHandle } from './handle.ts';
import { type CardBot, cardCallMs } from './messenger.ts';
import { isCardBot } from './routing.ts';

const LOOK_EVERY_MS = 100;

export interface Wait {
  timeoutMs: number;
  cancelled: AbortSignal;
  onError(message: string): void;
}

interface Pairing extends Wait {
  platform: CardBot['platform'];
  botKey: string | undefined;
  onCode(code: string, handle: string): void;
}

function botToPair(config: Config, { platform, botKey }: Pairing): CardBot {
  const refuse = (message: string) => new OutboxError('INVALID_INPUT', message);
  const held = heldBots(config).filter(isCardBot);
  const bots = held.filter((bot) => bot.platform === platform);
  const named =
    botKey ?? bots.find(({ key }) => Object.values(config.channelFilter).some((filter) => filter.cardBot === key))?.key;
  const [bot, ...others] = bots.filter(({ key }) => key === (named ?? key));
  if (bots.length === 0) {
    const broken = config.problems[0]?.message;
    throw refuse(
      broken ?? `config.yaml has no ${platform} bot with a token. Add one first: see docs/reference/platforms.md.`,
    );
  }
  if (!bot || others.length > 0) throw refuse(`Name the bot with --bot: ${bots.map(({ key }) => key).join(', ')}.`);
  return bot;
}

/** Listens to the bot until the check that `start` returns finds something, the time is up or the wait is cancelled. */
async function listenUntil<Found>(
  { store, config }: Outbox,
  bot: CardBot,
  { timeoutMs, cancelled, onError }: Wait,
  start: () => Promise<() => Promise<Found | null>>,
): Promise<Found | undefined> {
  const messenger = await openMessenger(bot);
  if (messenger.lacks) {
    const problem = `The bot "${bot.key}" has ${messenger.lacks}, so it cannot receive the code.`;
    throw new OutboxError('INVALID_INPUT', `${problem} See docs/reference/platforms.md.`);
  }
  const look = await start();
  const listener = messenger.listen({
    store,
    config,
    bot,
    messenger,
    onError: (error) => onError(messageOf(error)),
    onListenError: (cause) => cause && onError(`Messages are not being heard: ${cause}`),
  });
  try {
    for (const deadline = Date.now() + timeoutMs; Date.now() < deadline && !cancelled.aborted; ) {
      const found = await look();
      if (found) return found;
      await sleep(LOOK_EVERY_MS);
    }
    return undefined;
  } finally {
    await listener.stop();
    messenger.close();
    wakeCards(store, bot.key);
  }
}

/** The user id of whoever first sends the code to the bot in a direct message. It grants nothing. */
export async function pair(outbox: Outbox, pairing: Pairing): Promise<string> {
  const { store, config } = outbox;
  const bot = botToPair(config.current(), pairing);
  const handle = await askHandle(bot, cardCallMs(store.windows));
  const user = await listenUntil(outbox, bot, pairing, async () => {
    const code = await openPairing(store, bot.platform, pairing.timeoutMs);
    pairing.onCode(code, handle);
    return () => pairedUser(store, bot.platform, code);
  });
  if (user) return user;
  throw new OutboxError('NOT_FOUND', `Nobody sent the code to ${handle}. Run the command again for a new one.`);
}

/** The chat that this user next shows to a Telegram bot, which cannot list its chats. Anyone else's is ignored. */
export function findChat(outbox: Outbox, bot: CardBot, user: string, wait: Wait & { onOpen(): void }) {
  const search = { bot: bot.key, user };
  return listenUntil(outbox, bot, wait, async () => {
    await openChatSearch(outbox.store, search, wait.timeoutMs);
    wait.onOpen();
    return () => foundChat(outbox.store, search);
  });
}

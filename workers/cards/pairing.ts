// `ethos pair` listens exactly as a gateway does. It takes the lease only if that is free, and it decides any tap that
// comes its way, so it neither cuts a gateway off nor swallows anything.
import { setTimeout as sleep } from 'node:timers/promises';
import { wakeCards } from '../../queues/cards/lanes.ts';
import { openPairing, pairedUser } from '../../queues/cards/pairing.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { type Config, heldBots } from '../../shared/config/config.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { openMessenger } from '../platforms/open-adapter.ts';
import { askHandle } from './handle.ts';
import { type CardBot, cardCallMs } from './messenger.ts';
import { isCardBot } from './routing.ts';

const LOOK_EVERY_MS = 100;

export interface Pairing {
  platform: CardBot['platform'];
  botKey: string | undefined;
  timeoutMs: number;
  cancelled: AbortSignal;
  onCode(code: string, handle: string): void;
  onError(message: string): void;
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
    throw refuse(broken ?? `config.yaml has no ${platform} bot with a token. Add one first: see docs/cards.md.`);
  }
  if (!bot || others.length > 0) throw refuse(`Name the bot with --bot: ${bots.map(({ key }) => key).join(', ')}.`);
  return bot;
}

/** The user id of whoever first sends the code to the bot in a direct message. It grants nothing. */
export async function pair(outbox: Outbox, pairing: Pairing): Promise<string> {
  const { store, config } = outbox;
  const { platform, timeoutMs, cancelled } = pairing;
  const bot = botToPair(config.current(), pairing);
  const messenger = await openMessenger(bot);
  if (messenger.lacks) {
    const problem = `The bot "${bot.key}" has ${messenger.lacks}, so it cannot receive the code.`;
    throw new OutboxError('INVALID_INPUT', `${problem} See docs/cards.md.`);
  }
  const handle = await askHandle(bot, cardCallMs(store.windows));
  const code = await openPairing(store, platform, timeoutMs);
  const listener = messenger.listen({
    store,
    config,
    bot,
    messenger,
    onError: (error) => pairing.onError(messageOf(error)),
    onListenError: (cause) => cause && pairing.onError(`Messages are not being heard: ${cause}`),
  });
  try {
    pairing.onCode(code, handle);
    for (const deadline = Date.now() + timeoutMs; Date.now() < deadline && !cancelled.aborted; ) {
      const user = await pairedUser(store, platform, code);
      if (user) return user;
      await sleep(LOOK_EVERY_MS);
    }
    throw new OutboxError('NOT_FOUND', `Nobody sent the code to ${handle}. Run the command again for a new one.`);
  } finally {
    await listener.stop();
    messenger.close();
    wakeCards(store, bot.key);
  }
}

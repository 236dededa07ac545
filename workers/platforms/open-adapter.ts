// Each platform's way in. The entries import on first use, so a process loads only the libraries of the bots it holds.
import type { CardPlatform } from '../../shared/approvers.ts';
import type { HeldBot } from '../../shared/config/config.ts';
import type { Platform } from '../../shared/platforms/platform.ts';
import type { Messenger } from '../cards/messenger.ts';
import type { Adapter } from './adapter.ts';

type Adapters = { [Name in Platform]: { adapter(bot: HeldBot<Name>): Promise<Adapter> } };
type Cards = { [Name in CardPlatform]: { cards(bot: HeldBot<Name>): Promise<Messenger> } };

const TABLE: Adapters & Cards = {
  telegram: {
    adapter: async (bot) => (await import('./telegram/adapter.ts')).openTelegram(bot.credentials),
    cards: async (bot) => (await import('./telegram/cards/messenger.ts')).openTelegramMessenger(bot),
  },
  slack: {
    adapter: async (bot) => (await import('./slack/adapter.ts')).openSlack(bot.credentials),
    cards: async (bot) => (await import('./slack/cards/messenger.ts')).openSlackMessenger(bot),
  },
  discord: { adapter: async (bot) => (await import('./discord/adapter.ts')).openDiscord(bot.credentials) },
  whatsapp: { adapter: async (bot) => (await import('./whatsapp/adapter.ts')).openWhatsApp(bot.credentials) },
  email: { adapter: async (bot) => (await import('./email/adapter.ts')).openEmail(bot.credentials) },
};

/** Makes no call to the platform. */
export function openAdapter<Name extends Platform>(bot: HeldBot<Name> & { platform: Name }): Promise<Adapter> {
  const adapters: Adapters = TABLE;
  return adapters[bot.platform].adapter(bot);
}

/** Makes no call to the platform. */
export function openMessenger<Name extends CardPlatform>(bot: HeldBot<Name> & { platform: Name }): Promise<Messenger> {
  const cards: Cards = TABLE;
  return cards[bot.platform].cards(bot);
}

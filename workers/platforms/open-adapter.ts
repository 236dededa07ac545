import type { HeldBot } from '../../shared/config/config.ts';
import type { Adapter } from './adapter.ts';

/** Loads only this bot's platform library, and makes no call. */
export async function openAdapter(bot: HeldBot): Promise<Adapter> {
  switch (bot.platform) {
    case 'telegram':
      return (await import('./telegram/adapter.ts')).openTelegram(bot.credentials);
    case 'slack':
      return (await import('./slack/adapter.ts')).openSlack(bot.credentials);
    case 'discord':
      return (await import('./discord/adapter.ts')).openDiscord(bot.credentials);
    case 'whatsapp':
      return (await import('./whatsapp/adapter.ts')).openWhatsApp(bot.credentials);
    case 'email':
      return (await import('./email/adapter.ts')).openEmail(bot.credentials);
  }
}

import type { HeldBot } from '../../shared/config/config.ts';
import type { Adapter } from './adapter.ts';

/** Loads only this bot's platform library, and makes no call. */
export async function openAdapter(bot: HeldBot): Promise<Adapter> {
  switch (bot.platform) {
    case 'telegram':
      return (await import('./telegram.ts')).openTelegram(bot.credentials);
    case 'slack':
      return (await import('./slack.ts')).openSlack(bot.credentials);
    case 'discord':
      return (await import('./discord.ts')).openDiscord(bot.credentials);
    case 'whatsapp':
      return (await import('./whatsapp.ts')).openWhatsApp(bot.credentials);
    case 'email':
      return (await import('./email.ts')).openEmail(bot.credentials);
  }
}

// Which bots carry cards, and for which items.
import type { CardItem } from '../../queues/cards/items.ts';
import { cardBotFor, isCardPlatform } from '../../shared/approvers.ts';
import type { Bot, Config, HeldBot } from '../../shared/config/config.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import type { Roster } from '../../shared/roster.ts';
import type { CardBot } from './messenger.ts';

export function isCardBot(bot: HeldBot): bot is CardBot {
  return isCardPlatform(bot.platform);
}

/** Whether any new draft could get its card from this bot. No other bot is listened to. */
export function carriesCards(config: Config, bot: Bot, roster?: Roster): boolean {
  return PLATFORMS.some((platform) => {
    const draft = { platform, personalityId: '', botKey: platform === bot.platform ? bot.key : '' };
    return cardBotFor(config, draft, roster?.platforms) === bot.key;
  });
}

/** The bot that sends the item's next card. An item keeps its card bot for as long as that bot is listened to. */
export function currentCardBot(config: Config, roster: Roster, item: CardItem): string | undefined {
  const own = config.bots.get(item.cardBot ?? '');
  return own && carriesCards(config, own, roster) ? own.key : cardBotFor(config, item, roster.platforms);
}

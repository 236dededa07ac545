import type { Bot, Config, Contact } from '../../shared/config/config.ts';
import { PLATFORMS, type Platform } from '../../shared/platforms/platform.ts';

export interface Recipient extends Contact {
  /** Names its cursor and its lease: `platform:target`, after `asked:` if it is told only of holds. */
  name: string;
  isOwner: boolean;
  isSecondContact: boolean;
  /** Set for a person whom a hold waits for: the stamp of the latest such hold. */
  asked?: string;
}

export const wayOf = ({ platform, target }: Contact) => `${platform}:${target}`;

function ownersOf({ notify, channelFilter }: Config): readonly Contact[] {
  if (notify.owner.length > 0) return notify.owner;
  return PLATFORMS.flatMap((platform) => {
    const target = channelFilter[platform]?.ownerUserId;
    return target ? [{ platform, target }] : [];
  });
}

/** Everyone who gets notices, each once. */
export function recipientsOf(config: Config): Recipient[] {
  const [owners, seconds] = [ownersOf(config), config.notify.escalateTo];
  const byName = new Map([...owners, ...seconds].map((contact) => [wayOf(contact), contact]));
  return [...byName].map(([name, contact]) => ({
    ...contact,
    name,
    isOwner: owners.map(wayOf).includes(name),
    isSecondContact: seconds.map(wayOf).includes(name),
  }));
}

export function askedRecipient([way, asked]: [string, string]): Recipient {
  const [platform, ...target] = way.split(':') as [Platform, ...string[]];
  return { platform, target: target.join(':'), name: `asked:${way}`, isOwner: false, isSecondContact: false, asked };
}

/** The bots that could write to the contact. The one that carries cards is the likeliest to be known there. */
export function messengersFor({ bots, channelFilter }: Config, { platform }: Contact): Bot[] {
  const cardBots = Object.values(channelFilter).map((filter) => filter.cardBot);
  return [...bots.values()]
    .filter((bot) => bot.platform === platform)
    .sort((a, b) => Number(cardBots.includes(b.key)) - Number(cardBots.includes(a.key)));
}

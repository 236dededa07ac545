import type { Config } from '../config/config.ts';
import type { Item } from '../model/item.ts';

type Trustable = Pick<Item, 'personalityId' | 'amends'>;

/** The personalities whose trust ladder is on. */
export function laddersOf(config: Config): string[] {
  return [...config.personalities.values()].filter(({ policy }) => policy.trustLadder).map(({ id }) => id);
}

/** Whether approving the item can lead to trust. No scope covers an amendment. */
export function isOnLadder(item: Trustable, ladders: string[]): boolean {
  return !item.amends && ladders.includes(item.personalityId);
}

export function offersTrust(config: Config, item: Trustable): boolean {
  return isOnLadder(item, laddersOf(config));
}

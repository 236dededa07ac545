import { canonicalTarget } from '../model/target.ts';
import type { Config } from './config.ts';

/** An entry for every address at one domain, such as `email:*@example.com`. */
export function isDomainEntry(entry: string): boolean {
  return /^email:\*@[^\s*,@.][^\s*,@]*$/.test(entry);
}

export function isAllowed(config: Config, personality: string, platform: string, chatId: string): boolean {
  const entries = config.allowlist.get(personality) ?? [];
  if (['*', `${platform}:*`, `${platform}:${chatId}`].some((entry) => entries.includes(entry))) return true;
  if (platform !== 'email') return false;
  // The canonical form folds only ASCII case. Folding more would turn a look-alike, such as the Kelvin sign, into "k".
  const [address, domain] = [chatId, chatId.replace(/^[^@]*/, '*')].map((chat) => canonicalTarget(`email:${chat}`));
  return entries.some((entry) => canonicalTarget(entry) === (isDomainEntry(entry) ? domain : address));
}

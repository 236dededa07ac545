import { canonicalTarget } from '../model/target.ts';
import type { Config } from './config.ts';

/** An entry for every address at one domain, such as `email:*@example.com`. */
export function isDomainEntry(entry: string): boolean {
  return /^email:\*@[^\s*,@.][^\s*,@]*$/.test(entry);
}

export function isAllowed(config: Config, personality: string, platform: string, chatId: string): boolean {
  const entries = config.allowlist.get(personality) ?? [];
  if (['*', `${platform}:*`, `${platform}:${chatId}`].some((entry) => entries.includes(entry))) return true;
  // The canonical form folds only ASCII case. Folding more would turn a look-alike, such as the Kelvin sign, into "k".
  const domain = canonicalTarget(`${platform}:${chatId.replace(/^[^@]*/, '*')}`);
  return entries.some((entry) => isDomainEntry(entry) && canonicalTarget(entry) === domain);
}

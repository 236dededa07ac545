import type { Config } from './config.ts';

export function isAllowed(config: Config, personality: string, platform: string, chatId: string): boolean {
  const entries = config.allowlist.get(personality) ?? [];
  return ['*', `${platform}:*`, `${platform}:${chatId}`].some((entry) => entries.includes(entry));
}

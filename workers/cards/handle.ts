import type { HeldBot } from '../../shared/config/config.ts';
import { MINUTE, SECOND } from '../../shared/limits.ts';
import { withDeadline } from '../deadline.ts';
import { openAdapter } from '../platforms/open-adapter.ts';

const LOOKUP_MS = 3 * SECOND;

/** The bot's @name. Throws an error that is safe to show. */
export async function askHandle(bot: HeldBot, ms: number): Promise<string> {
  const adapter = await openAdapter(bot);
  return (await withDeadline(ms, adapter.identify).finally(adapter.close)).handle;
}

/** Asks at once, so that the first card need not wait. Without an answer, cards name the bot by its key. */
export function cachedHandle(bot: HeldBot): () => Promise<string> {
  let failedAt: number | undefined;
  const ask = () =>
    askHandle(bot, LOOKUP_MS).catch(() => {
      failedAt = Date.now();
      return bot.key;
    });
  let handle = ask();
  return () => {
    if (failedAt !== undefined && Date.now() - failedAt > MINUTE) [failedAt, handle] = [undefined, ask()];
    return handle;
  };
}

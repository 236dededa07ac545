import { sha256 } from '../content-hash.ts';
import { PLATFORMS } from '../platforms/platform.ts';
import type { Config } from './config.ts';

/** Equal on hosts that would decide alike, whichever tokens each holds and however its files are ordered. */
export function policyDigest({ personalities, allowlist, bots, channelFilter, delivery }: Config): string {
  const policies = [...personalities.values()].map(({ id, policy }) => {
    const { approval, channels = PLATFORMS, reviewer, trustLadder, autoPromoteAfter, quorum, gateOwnChat } = policy;
    return [id, approval, asSet(channels), reviewer, trustLadder, autoPromoteAfter, quorum, gateOwnChat];
  });
  const targets = [...allowlist].flatMap(([id, entries]) => entries.map((entry) => [id, entry]));
  const binds = [...bots.values()].map((bot) => [
    bot.key,
    bot.platform,
    bot.bind.type,
    bot.bind.name,
    asSet(bot.speaksFor),
    ...(bot.addressing ? [asSet(bot.addressing.bcc ?? []), bot.addressing.replyTo] : []),
  ]);
  const filters = Object.entries(channelFilter).map(([platform, filter]) => {
    return [platform, filter.ownerUserId, asSet(filter.approverUserIds), filter.cardBot];
  });
  const parts = [...[policies, targets, binds, filters].map(asSet), delivery.pacing, delivery.unconfirmed];
  return sha256(JSON.stringify(parts)).slice(0, 12);
}

function asSet(items: readonly unknown[]): string[] {
  return [...new Set(items.map((item) => JSON.stringify(item)))].sort();
}

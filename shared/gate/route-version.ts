import { type Config, problemFor } from '../config/config.ts';
import { sha256 } from '../content-hash.ts';
import type { Item } from '../model/item.ts';

type Routed = Pick<Item, 'botKey' | 'personalityId' | 'dataClass' | 'routeVersion'>;

/**
 * A digest of what an item's route depends on: its bot's binding, its personality's outbound policy and its data class.
 * Undefined when this host cannot tell. While the files settle, either the new route or the earlier one may turn out to
 * be the real one, so both are given, joined by "+".
 */
export function routeVersion(config: Config, item: Routed): string | undefined {
  if (!config.settling) return digestOfRoute(config, item);
  const { latest, before } = config.settling;
  const earlier = before ? digestOfRoute(before, item) : item.routeVersion?.split('+').at(-1);
  return [...new Set([digestOfRoute(latest, item), earlier])].filter(Boolean).join('+') || undefined;
}

/** Whether an approval that was bound to these route versions holds for this route. */
export function coversRoute(bound: readonly (string | undefined)[], route: string | undefined): boolean {
  return bound.some((versions) => route !== undefined && versions?.split('+').includes(route));
}

function digestOfRoute(config: Config, item: Routed): string | undefined {
  const bot = config.bots.get(item.botKey);
  if (!bot || problemFor(config, item.personalityId, item.botKey)) return undefined;
  const policy = config.personalities.get(item.personalityId)?.policy;
  const route = [
    [bot.platform, bot.bind.type, bot.bind.name],
    policy && [
      policy.approval === 'on',
      policy.channels?.toSorted(),
      policy.reviewer,
      policy.trustLadder,
      policy.autoPromoteAfter,
      ...(policy.quorum ? [policy.quorum] : []),
    ],
    item.dataClass,
  ];
  return sha256(JSON.stringify(route)).slice(0, 12);
}

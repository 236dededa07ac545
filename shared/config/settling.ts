// A file that is being saved can be missing, empty or cut short, and still read as valid. So a reading is "settled" only
// once the files have stood still. Until then the host acts on the stricter of it and the last settled reading.
import { stricterQuorum } from '../model/person.ts';
import { type Bot, type ChannelFilter, type Config, GATED_EVERYWHERE, type OutboundPolicy } from './config.ts';

/** The config of a host that has seen its files change from `before` to `latest`. */
export function duringChange(before: Config, latest: Config): Config {
  const personalities = [...before.personalities, ...latest.personalities].flatMap(([id, personality]) => {
    // Left out, it is gated everywhere like any that has no folder, and is not remembered as gated.
    if (personality.policy.approval !== 'on' && !(before.personalities.has(id) && latest.personalities.has(id)))
      return [];
    const policyIn = (config: Config) => config.personalities.get(id)?.policy ?? GATED_EVERYWHERE;
    return [[id, { ...personality, policy: stricterPolicy(policyIn(before), policyIn(latest)) }] as const];
  });
  const bots = [...before.bots, ...latest.bots].map(
    ([key, bot]) => [key, eitherBot(before.bots.get(key), bot)] as const,
  );
  const filters = Object.entries(before.channelFilter).map(([platform, filter]) => [
    platform,
    commonApprovers(filter, latest.channelFilter[platform as Bot['platform']]),
  ]);
  return {
    ...before,
    // A new target may be drafted for at once, since nothing is sent to it until both readings allow it.
    allowlist: latest.allowlist,
    problems: latest.problems,
    personalities: new Map(personalities),
    bots: new Map(bots),
    channelFilter: Object.fromEntries(filters),
    settling: { latest, before },
  };
}

/** The config of a process that started just after a save, and so has no earlier reading to compare with. */
export function afterRecentSave(latest: Config, endsMidLine: boolean): Config {
  const personalities = [...latest.personalities].map(([id, one]) => [id, { ...one, mayBeCutShort: true }] as const);
  return { ...latest, personalities: new Map(personalities), settling: { latest, idsMayBeCutShort: endsMidLine } };
}

/** Gates whatever either policy gates, and trusts only as far as both do. */
export function stricterPolicy(older: OutboundPolicy, newer: OutboundPolicy): OutboundPolicy {
  if (older.approval !== 'on') return newer.approval === 'off' ? older : newer;
  if (newer.approval !== 'on') return older;
  return {
    ...older,
    ...newer,
    channels: older.channels && newer.channels && [...new Set([...older.channels, ...newer.channels])],
    gateOwnChat: older.gateOwnChat ?? newer.gateOwnChat,
    quorum: stricterQuorum(older.quorum, newer.quorum),
    trustLadder: older.trustLadder && newer.trustLadder,
    autoPromoteAfter:
      older.autoPromoteAfter && newer.autoPromoteAfter && Math.max(older.autoPromoteAfter, newer.autoPromoteAfter),
  };
}

/** Only settled credentials are used. A bot stays bound meanwhile, so that no other becomes the only sender. */
function eitherBot(before: Bot | undefined, latest: Bot): Bot {
  if (!before) return { ...latest, credentials: undefined };
  return { ...before, speaksFor: [...new Set([...before.speaksFor, ...latest.speaksFor])] };
}

function commonApprovers(before: ChannelFilter, latest: ChannelFilter | undefined): ChannelFilter {
  const remaining = [latest?.ownerUserId, ...(latest?.approverUserIds ?? [])];
  return {
    cardBot: before.cardBot,
    ownerUserId: before.ownerUserId === latest?.ownerUserId ? before.ownerUserId : undefined,
    approverUserIds: [before.ownerUserId ?? [], before.approverUserIds].flat().filter((id) => remaining.includes(id)),
  };
}

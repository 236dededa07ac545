import type { Status } from '../../shared/fleet.ts';
import { STATES, WAITING_STATES } from '../../shared/model/life-cycle.ts';
import { quorumProblems } from '../access/quorum.ts';
import { countEach, oldestCreatedAt } from '../listing.ts';
import type { Handler } from '../outbox.ts';
import { readLabelledPauses } from '../pauses.ts';
import { readHosts } from './hosts.ts';
import { limitedTo } from './limited-status.ts';
import { readStorage } from './storage.ts';

export const status: Handler<'status'> = async (request) => {
  const { store, config, principal } = request;
  const now = await store.now();
  const { personalities } = principal;
  const [hosts, pauses, usedBots, counts, oldestWaitingAt, unmet, storage] = await Promise.all([
    readHosts(store, now),
    readLabelledPauses(request),
    store.read((redis) => redis.smembers(store.key('bots'))),
    countEach(
      store,
      STATES.map((state) => ({ states: [state], personalities })),
    ),
    oldestCreatedAt(store, { states: WAITING_STATES, personalities }),
    quorumProblems(request),
    personalities ? undefined : readStorage(store, now),
  ]);

  const live = hosts.filter((host) => host.live);
  const known = config.current().bots;
  const keys = [...new Set([...known.keys(), ...live.flatMap((host) => host.bots), ...usedBots])].sort();
  const backlogs = await countEach(
    store,
    keys.map((bot) => ({ states: ['approved', 'sending'], scheduled: false, personalities, bot })),
  );
  const bots = keys.map((key, index) => ({
    key,
    platform: known.get(key)?.platform,
    hosts: live.filter((host) => host.bots.includes(key)).map((host) => host.id),
    backlog: backlogs[index] ?? 0,
  }));
  return limitedTo(request, {
    now,
    hosts,
    bots: bots.filter((bot) => bot.platform || bot.hosts.length > 0 || bot.backlog > 0),
    counts: Object.fromEntries(STATES.map((state, index) => [state, counts[index]])) as Status['counts'],
    oldestWaitingAt,
    policyDrift: new Set(live.map((host) => host.policyDigest)).size > 1,
    pauses,
    quorumProblems: unmet,
    storage,
  });
};

import { STATES, type State, WAITING_STATES } from '../../shared/life-cycle.ts';
import { countItems } from '../listing.ts';
import type { Handler } from '../outbox.ts';
import { readPauses } from '../pauses.ts';
import type { Store } from '../store.ts';
import { readHosts } from './hosts.ts';
import { limitedTo } from './limited-status.ts';

async function oldest(store: Store, indexes: string[]): Promise<number | undefined> {
  const heads = await store.read((redis) =>
    Promise.all(indexes.map((index) => redis.zrange(store.key(`ix:${index}`), 0, '0', 'WITHSCORES'))),
  );
  const times = heads.flatMap(([, micros]) => (micros ? [Math.floor(Number(micros) / 1000)] : []));
  return times.length > 0 ? Math.min(...times) : undefined;
}

export const status: Handler<'status'> = async (request) => {
  const { store, config, principal } = request;
  const now = await store.now();
  const facets = principal.personalities?.map((id) => `:personality:${id}`) ?? [''];
  const indexes = (states: readonly State[]) => states.flatMap((state) => facets.map((facet) => state + facet));
  const [hosts, pauses, usedBots, counts, oldestWaitingAt] = await Promise.all([
    readHosts(store, now),
    readPauses(store),
    store.read((redis) => redis.smembers(store.key('bots'))),
    Promise.all(STATES.map(async (state) => [state, await countItems(store, indexes([state]))])),
    oldest(store, indexes(WAITING_STATES)),
  ]);

  const live = hosts.filter((host) => host.live);
  const known = config.current().bots;
  const keys = [...new Set([...known.keys(), ...live.flatMap((host) => host.bots), ...usedBots])].sort();
  const bots = await Promise.all(
    keys.map(async (key) => ({
      key,
      platform: known.get(key)?.platform,
      hosts: live.filter((host) => host.bots.includes(key)).map((host) => host.id),
      backlog: await countItems(store, [`approved:bot:${key}`, `sending:bot:${key}`]),
    })),
  );
  return limitedTo(request, {
    now,
    hosts,
    bots: bots.filter((bot) => bot.platform || bot.hosts.length > 0 || bot.backlog > 0),
    counts: Object.fromEntries(counts),
    oldestWaitingAt,
    policyDrift: new Set(live.map((host) => host.policyDigest)).size > 1,
    pauses,
  });
};

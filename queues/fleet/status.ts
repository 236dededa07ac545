import type { Activity } from '../../shared/fleet.ts';
import { STATES, type State, WAITING_STATES } from '../../shared/life-cycle.ts';
import { HOUR } from '../../shared/limits.ts';
import { maySee } from '../../shared/principal.ts';
import { countItems } from '../listing.ts';
import type { Handler } from '../outbox.ts';
import { readPauses } from '../pauses.ts';
import type { Store } from '../store.ts';
import { readHosts } from './hosts.ts';

async function oldest(store: Store, indexes: string[]): Promise<number | undefined> {
  const heads = await store.read((redis) =>
    Promise.all(indexes.map((index) => redis.zrange(store.key(`ix:${index}`), 0, '0', 'WITHSCORES'))),
  );
  const times = heads.flatMap(([, micros]) => (micros ? [Math.floor(Number(micros) / 1000)] : []));
  return times.length > 0 ? Math.min(...times) : undefined;
}

export const status: Handler<'status'> = async ({ store, config, principal }) => {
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
  return {
    now,
    hosts,
    bots: bots.filter((bot) => bot.platform || bot.hosts.length > 0 || bot.backlog > 0),
    counts: Object.fromEntries(counts),
    oldestWaitingAt,
    policyDrift: new Set(live.map((host) => host.policyDigest)).size > 1,
    pauses: pauses.filter(({ personality }) => personality === undefined || maySee(principal, personality)),
  };
};

/** The Lua counts in powers of two. A week is below the last bucket. */
const BUCKETS_MS = Array.from({ length: 31 }, (_, power) => 2 ** power);

function histogram(fields: Record<string, string>, name: string): Activity['latencies']['delivery'] {
  let count = 0;
  const buckets = BUCKETS_MS.map((upToMs) => {
    count += Number(fields[`${name}:${upToMs}`] ?? 0);
    return { upToMs, count };
  });
  return { buckets, count, sumMs: Number(fields[`${name}:sum`] ?? 0) };
}

export const activity: Handler<'activity'> = async ({ store }) => {
  const thisHour = Math.floor((await store.now()) / HOUR);
  const hours = Array.from({ length: 24 }, (_, index) => thisHour - 23 + index);
  const names = ['outcomes', 'latencies', ...hours.map((hour) => `hour:${hour}`)];
  const [outcomes = {}, latencies = {}, ...counted] = await store.read((redis) =>
    Promise.all(names.map((name) => redis.hgetall(store.key(name)))),
  );
  return {
    hours: hours.map((hour, index) => {
      const count = (what: string) => Number(counted[index]?.[what] ?? 0);
      return {
        startsAt: hour * HOUR,
        proposed: count('proposed'),
        sent: count('sent'),
        rejected: count('rejected'),
        failed: count('failed'),
      };
    }),
    outcomes: Object.entries(outcomes).flatMap(([field, count]) => {
      const [botKey, outcome = ''] = field.split(':');
      return botKey ? [{ botKey, outcome, count: Number(count) }] : [];
    }),
    latencies: {
      decision: histogram(latencies, 'decision'),
      delivery: histogram(latencies, 'delivery'),
      platformCall: histogram(latencies, 'platformCall'),
    },
  };
};

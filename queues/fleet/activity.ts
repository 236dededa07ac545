import type { Activity } from '../../shared/fleet.ts';
import { HOUR } from '../../shared/limits.ts';
import { maySee, type Principal } from '../../shared/principal.ts';
import type { Handler } from '../outbox.ts';

type Counters = Map<string, number>;

/** The Lua counts in powers of two. A week is below the last bucket. */
const BUCKETS_MS = Array.from({ length: 31 }, (_, power) => 2 ** power);

/** Each stored field is `<counter>|<personality>`. This adds up those that the principal may see. */
function totals(principal: Principal, fields: Record<string, string>): Counters {
  const counters: Counters = new Map();
  for (const [field, count] of Object.entries(fields)) {
    const [name = '', personality = ''] = field.split('|');
    if (maySee(principal, personality)) counters.set(name, (counters.get(name) ?? 0) + Number(count));
  }
  return counters;
}

function histogram(counters: Counters | undefined, name: string): Activity['latencies']['delivery'] {
  let count = 0;
  const buckets = BUCKETS_MS.map((upToMs) => {
    count += counters?.get(`${name}:${upToMs}`) ?? 0;
    return { upToMs, count };
  });
  return { buckets, count, sumMs: counters?.get(`${name}:sum`) ?? 0 };
}

export const activity: Handler<'activity'> = async ({ store, principal }) => {
  const thisHour = Math.floor((await store.now()) / HOUR);
  const hours = Array.from({ length: 24 }, (_, index) => thisHour - 23 + index);
  const names = ['outcomes', 'latencies', ...hours.map((hour) => `hour:${hour}`)];
  const stored = await store.read((redis) => Promise.all(names.map((name) => redis.hgetall(store.key(name)))));
  const [outcomes = [], latencies, ...counted] = stored.map((fields) => totals(principal, fields));
  return {
    hours: hours.map((hour, index) => {
      const count = (what: string) => counted[index]?.get(what) ?? 0;
      return {
        startsAt: hour * HOUR,
        proposed: count('proposed'),
        sent: count('sent'),
        rejected: count('rejected'),
        failed: count('failed'),
      };
    }),
    outcomes: [...outcomes].flatMap(([field, count]) => {
      const [botKey, outcome = ''] = field.split(':');
      return botKey ? [{ botKey, outcome, count }] : [];
    }),
    latencies: {
      decision: histogram(latencies, 'decision'),
      delivery: histogram(latencies, 'delivery'),
      platformCall: histogram(latencies, 'platformCall'),
    },
  };
};

// Every value is read from the store at each scrape, so every host reports the whole fleet and a restart resets nothing.
import { perform } from '../../queues/api.ts';
import type { Activity, Status } from '../../shared/fleet.ts';
import { SECOND } from '../../shared/limits.ts';
import { ALL_ROLES } from '../gateway/roles.ts';
import { authenticateAs } from './authenticate.ts';
import type { Routes } from './context.ts';

const PREFIX = 'ethos_outbox_';
const OUTCOMES = ['sent', 'not_sent', 'refused', 'unknown'];

interface Sample {
  value: number;
  labels?: Record<string, string | number>;
  metricName?: string;
}

function metric(type: 'gauge' | 'counter' | 'histogram', name: string, help: string, samples: Sample[]) {
  const values = samples.map((sample) => ({ labels: {}, ...sample }));
  return { type, name: PREFIX + name, help, values, aggregator: 'first' };
}

function gaugesOf({ now, hosts, bots, counts, oldestWaitingAt = now, policyDrift, pauses }: Status) {
  const live = hosts.filter((host) => host.live);
  const gauge = (name: string, help: string, value: number) => metric('gauge', name, help, [{ value }]);
  const byBot = (name: string, help: string, read: (bot: Status['bots'][number]) => number) => {
    const samples = bots.map((bot) => ({ labels: { bot: bot.key }, value: read(bot) }));
    return metric('gauge', name, help, samples);
  };
  const byState = Object.entries(counts).map(([state, value]) => ({ labels: { state }, value }));
  const byRole = ALL_ROLES.map((role) => ({
    labels: { role },
    value: live.filter((host) => host.roles.includes(role)).length,
  }));
  return [
    metric('gauge', 'items', 'Stored items, by state.', byState),
    gauge('oldest_waiting_seconds', 'Age of the oldest waiting item, or 0.', (now - oldestWaitingAt) / SECOND),
    byBot('backlog', 'Items approved or being sent.', (bot) => bot.backlog),
    byBot('approved_without_host', 'Backlog of a bot that no live host holds.', (bot) =>
      bot.hosts.length > 0 ? 0 : bot.backlog,
    ),
    byBot('bot_hosts', 'Live hosts that publish for the bot.', (bot) => bot.hosts.length),
    metric('gauge', 'hosts', 'Live hosts that run the role.', byRole),
    gauge('host_problems', 'Problems that live hosts report.', live.flatMap((host) => host.notices).length),
    gauge('policy_drift', '1 when live hosts disagree on policy.', Number(policyDrift)),
    gauge('pauses', 'Pauses in force.', pauses.length),
  ];
}

/** Every series starts at 0, or `increase` would miss a bot's first failure. */
function attemptsOf({ bots }: Status, { outcomes }: Activity) {
  const counts = new Map(outcomes.map(({ botKey, outcome, count }) => [`${botKey} ${outcome}`, count]));
  const keys = new Set([...bots.map(({ key }) => key), ...outcomes.map(({ botKey }) => botKey)]);
  const samples = [...keys].flatMap((bot) =>
    OUTCOMES.map((outcome) => ({ labels: { bot, outcome }, value: counts.get(`${bot} ${outcome}`) ?? 0 })),
  );
  return metric('counter', 'attempts_total', 'Outcomes of platform calls, by bot.', samples);
}

function histogram(name: string, help: string, { buckets, count, sumMs }: Activity['latencies']['delivery']) {
  const metricName = `${PREFIX}${name}_bucket`;
  return metric('histogram', name, help, [
    ...buckets.map((bucket) => ({ metricName, labels: { le: bucket.upToMs / SECOND }, value: bucket.count })),
    { metricName, labels: { le: '+Inf' }, value: count },
    { metricName: `${PREFIX}${name}_sum`, value: sumMs / SECOND },
    { metricName: `${PREFIX}${name}_count`, value: count },
  ]);
}

export const metricsRoute: Routes = (app, context) => {
  app.get('/metrics', async (request, reply) => {
    const asking = { ...context, principal: await authenticateAs(context, request, ['admin', 'monitor']) };
    const [status, activity, { AggregatorRegistry }] = await Promise.all([
      perform(asking, 'status', {}),
      import('../../queues/fleet/activity.ts').then(({ activity }) => activity(asking, {})),
      import('prom-client'),
    ]);
    const { decision, delivery, platformCall } = activity.latencies;
    // The library's own Histogram cannot be given counts that were taken elsewhere. This can.
    const registry = AggregatorRegistry.aggregate([
      [
        ...gaugesOf(status),
        attemptsOf(status, activity),
        histogram('decision_seconds', 'From the start of the wait to the approval.', decision),
        histogram('delivery_seconds', 'From the approval to the last part sent.', delivery),
        histogram('platform_call_seconds', 'Duration of one platform call.', platformCall),
      ],
    ]);
    return reply
      .header('cache-control', 'no-store')
      .type(registry.contentType)
      .send(await registry.metrics());
  });
};

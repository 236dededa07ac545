import { followConfig } from '../follow-config.ts';
import type { StartRole } from '../role.ts';

/** Each endpoint has a queue and a worker of its own, so that a dead one delays nothing else. */
export const startWebhooks: StartRole = (context) =>
  followConfig(context, {
    wanted: ({ webhooks }) => new Map(webhooks.map((webhook) => [`${webhook.url} ${webhook.personality}`, webhook])),
    identity: (webhook) => webhook.secret,
    start: async (webhook) => (await import('./endpoint.ts')).pushTo(context, webhook),
  });

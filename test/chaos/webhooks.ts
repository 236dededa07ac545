// An agent's endpoint, which fails about one call in ten while the storm lasts.
import { startWebhookEndpoint } from '../../infra/stand-ins/webhook-endpoint.ts';
import { until } from '../fleet/until.ts';

const SECRET = `whsec_${Buffer.from('the chaos run signs these').toString('base64')}`;
const PATIENCE_MS = 30_000;

export async function startEndpoint(random) {
  const endpoint = await startWebhookEndpoint(SECRET);
  endpoint.answerWith(() => (random.chance(0.1) ? random.pick([500, 429, 307, 'silence']) : 204));
  return { ...endpoint, secret: SECRET };
}

/** Every event that the outbox lists, and those of them that do not reach the endpoint once it has recovered. */
export async function awaitEvents({ agent, endpoint }) {
  endpoint.answerWith(() => 204);
  const events = [];
  for (let page, after; page?.events.length !== 0; after = page.nextCursor) {
    page = (await agent.ask('events', { after, limit: 200 })).answer;
    events.push(...page.events);
  }
  function missing() {
    const arrived = new Set(endpoint.accepted.map(({ id, type }) => `${id} ${type}`));
    return events.filter(({ id, type }) => !arrived.has(`${id} ${type}`));
  }
  await until('the webhooks', () => missing().length === 0, PATIENCE_MS).catch(() => {});
  return { listed: events.length, calls: endpoint.tried.length, missing: missing() };
}

// An agent's endpoint, which fails about one call in ten while the storm lasts.
import { startWebhookEndpoint } from '../../infra/stand-ins/webhook-endpoint.ts';
import { drain } from './waits.ts';

const SECRET = `whsec_${Buffer.from('the chaos run signs these').toString('base64')}`;

export async function startEndpoint() {
  return { ...(await startWebhookEndpoint(SECRET)), secret: SECRET };
}

export function failSomeCalls(endpoint, random) {
  endpoint.answerWith(() => (random.chance(0.1) ? random.pick([500, 429, 307, 'silence']) : 204));
}

/** Every event that the outbox lists, and those of them that do not reach the endpoint once it has recovered. */
export async function awaitEvents({ agent, endpoint }) {
  const events = [];
  let after;
  const missing = await drain(async () => {
    for (let page; page?.events.length !== 0; after = page.nextCursor) {
      page = (await agent.ask('events', { after, limit: 200 })).answer;
      events.push(...page.events);
    }
    const arrived = new Set(endpoint.accepted.map(({ id, type }) => `${id} ${type}`));
    return events.filter(({ id, type }) => !arrived.has(`${id} ${type}`));
  });
  return { listed: events.length, calls: endpoint.tried.length, missing };
}

import { expect, onTestFinished, test } from 'vitest';
import { startWebhookEndpoint } from '../../infra/stand-ins/webhook-endpoint.ts';
import { bot, CHAT, eventually, SLACK_CHANNEL, startWorld } from '../support/world.ts';

async function asAdmin(world) {
  const headers = { authorization: `Bearer ${await world.key('admin')}` };
  return (path, method = 'GET', host = world) => fetch(host.url + path, { method, headers });
}

test('both pages, and all under them, need an admin key', async () => {
  const world = await startWorld({ roles: ['api'] });
  const keys = [await world.key('approver'), await world.key('agent', 'writer'), await world.key('host')];
  for (const path of [
    '/metrics',
    '/admin/queues',
    '/admin/queues/api/queues',
    '/admin/queues/static/images/logo.svg',
  ]) {
    expect((await fetch(world.url + path)).status).toBe(401);
    for (const key of keys) {
      expect((await fetch(world.url + path, { headers: { authorization: `Bearer ${key}` } })).status).toBe(403);
    }
  }
});

test('any host reports the whole fleet', async () => {
  const world = await startWorld({ roles: ['publisher'], settings: { 'slack.apps.0.botToken': undefined } });
  const api = await world.addHost({ roles: ['api'] });
  await world.until(await world.approved('out'), 'sent');
  await world.approved('stranded', { platform: 'slack', target: SLACK_CHANNEL });
  await world.draft('waiting');
  const page = await (await (await asAdmin(world))('/metrics', 'GET', api)).text();
  expect(page.replaceAll('ethos_outbox_', '').split('\n')).toEqual(
    expect.arrayContaining([
      'items{state="awaiting_approval"} 1',
      'items{state="failed"} 0',
      'approved_without_host{bot="sl"} 1',
      'approved_without_host{bot="tg"} 0',
      'attempts_total{bot="tg",outcome="sent"} 1',
      'attempts_total{bot="tg",outcome="unknown"} 0',
      'hosts{role="publisher"} 1',
      'hosts{role="reconciler"} 0',
      'decision_seconds_count 2',
      'delivery_seconds_bucket{le="+Inf"} 1',
    ]),
  );
  expect(Number(/^ethos_outbox_oldest_waiting_seconds (.*)/m.exec(page)[1])).toBeGreaterThanOrEqual(0);
});

test('the board shows the queues of bots added later or known only elsewhere', async () => {
  const world = await startWorld({ roles: ['api'] });
  const get = await asAdmin(world);
  const names = async () => (await (await get('/admin/queues/api/queues')).json()).queues.map(({ name }) => name);
  expect(await names()).toEqual(['review', 'reconcile', 'publish-sl', 'publish-tg']);
  await world.set(bot('telegram.bots.1', 'later', 'other', {}));
  const settings = bot('telegram.bots.2', 'far', 'other', { token: '9:far', apiRoot: world.telegram.url });
  await world.addHost({ roles: ['publisher'], settings });
  expect(await names()).toEqual(expect.arrayContaining(['publish-later', 'publish-far']));
});

test("the board shows a webhook endpoint's queue, and not its address", async () => {
  const secret = `whsec_${'A'.repeat(32)}`;
  const endpoint = await startWebhookEndpoint(secret);
  onTestFinished(() => endpoint.close());
  const settings = { 'webhooks.0.url': `${endpoint.url}?private`, 'webhooks.0.secret': secret };
  const world = await startWorld({ roles: ['api', 'webhooks'], settings });
  const listing = await (await (await asAdmin(world))('/admin/queues/api/queues')).text();
  const { name } = JSON.parse(listing).queues.at(-1);
  expect(name).toMatch(/^webhook-/);
  await eventually(async () =>
    expect(await world.store.read((redis) => redis.exists(world.store.key(`jobs:${name}:meta`)))).toBe(1),
  );
  expect(listing).not.toContain('private');
});

test('the board shows a job by a readable name, with no text, and can change nothing', async () => {
  const world = await startWorld({ roles: ['api'] });
  const call = await asAdmin(world);
  await world.approved('the secret launch');
  const queue = await world.store.jobs.queue('publish-tg');
  await eventually(async () => expect(await queue.getWaitingCount()).toBe(1));
  const keys = async () => (await world.store.read((redis) => redis.keys(world.store.key('jobs:*')))).sort();
  const before = await keys();

  const listing = await (await call('/admin/queues/api/queues?activeQueue=publish-tg&status=waiting')).text();
  expect(listing).toContain(`publish to ${CHAT}`);
  expect(listing).not.toContain('secret');
  for (const path of ['pause', 'publish-tg/pause', 'publish-tg/empty', 'publish-tg/obliterate', 'publish-tg/add']) {
    for (const method of ['PUT', 'POST', 'PATCH']) {
      expect((await call(`/admin/queues/api/queues/${path}`, method)).ok).toBe(false);
    }
  }
  expect([await keys(), await queue.isPaused()]).toEqual([before, false]);
});

test('the board loads everything from this host', async () => {
  const world = await startWorld({ roles: ['api'] });
  const get = await asAdmin(world);
  const page = await get('/admin/queues');
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
  const html = await page.text();
  expect(html).not.toMatch(/https?:\/\//);
  const assets = [...html.matchAll(/"(static\/[^"]+)"/g)].map(([, path]) => `/admin/queues/${path}`);
  expect(assets.length).toBeGreaterThan(2);
  for (const asset of assets) expect((await (await get(asset)).arrayBuffer()).byteLength).toBeGreaterThan(200);
});

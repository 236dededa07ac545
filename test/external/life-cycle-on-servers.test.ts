import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';
import { httpApi } from '../../surfaces/client/http-api.ts';
import { holdNextCall, textsOn } from '../fleet/held-call.ts';
import { command, startSentinelGroup } from '../fleet/sentinel-group.ts';
import { tlsServer } from '../fleet/tls-server.ts';
import { CHAT, eventually, SLACK_CHANNEL, startWorld } from '../support/world.ts';

/** From proposal to post over HTTP, by way of an edit, a pause, a revoke, a live wait and a read-back. */
async function liveThrough(world) {
  const agent = httpApi({ url: world.url, key: await world.key('agent', 'writer') });
  const person = httpApi({ url: world.url, key: await world.key('admin') });
  const heard = new Set();
  world.store.changes.listen('*', ({ state }) => heard.add(state));

  const { id } = (await agent.propose({ platform: 'telegram', target: CHAT, body: 'first wording' })).item;
  await person.edit({ id, body: 'second wording' });
  await person.pause({});
  await person.decide({ id, revision: 2, decision: 'approve' });
  await person.revoke({ id, revision: 2 });
  await person.resume({});
  const waiting = agent.show({ id, wait: 20, until: 'settled' });
  await person.decide({ id, revision: 2, decision: 'approve' });
  expect((await waiting).item.state).toBe('sent');
  await eventually(() => expect(heard).toContain('sent'));

  world.slack.failNext({ kind: 'reset', stored: true });
  await world.until(await world.approved('read back', { platform: 'slack', target: SLACK_CHANNEL }), 'sent');
  const stale = await world.draft('never decided');
  world.shift(8 * 24 * 3600_000);
  await world.until(stale, 'expired');

  expect([textsOn(world.telegram), textsOn(world.slack)]).toEqual([['second wording'], ['read back']]);
  expect((await person.list({ state: 'all' })).items).toHaveLength(3);
  expect((await person.status({})).hosts).toHaveLength(1);
  await person.activity({});
  for (const args of [
    ['audit', 'verify'],
    ['outbox', 'export'],
    ['outbox', 'prune', '--older-than', '1ms'],
    ['login'],
    ['logout'],
  ]) {
    const { code, stderr } = await world.ethos(args);
    expect(code, stderr).toBe(0);
  }
}

test.each(['redis-server', 'valkey-server'])(
  "%s serves the whole life cycle over TLS, to a user with only the docs' ACL rules",
  async (binary) => {
    const { server, url, cert } = await tlsServer(binary);
    const [, rules] = /^user (ethos .*)$/m.exec(readFileSync(packagePath('docs/deployment.md'), 'utf8'));
    await command(server, 'ACL', 'SETUSER', ...rules.split(' '));

    const env = { REDIS_CA_FILE: cert, REDIS_PREFIX: 'ethos' };
    await liveThrough(await startWorld({ redisUrl: url.replace('//', '//ethos:PASSWORD@'), env }));
    expect(await command(server, 'ACL', 'LOG')).toEqual([]);
  },
);

test('a failover under Sentinel keeps a revoke and the outcome of a call in flight', async () => {
  const group = await startSentinelGroup();
  onTestFinished(group.stop);
  const world = await startWorld({ env: group.env });
  const call = holdNextCall(world.telegram);
  const drafts = [];
  for (const body of ['in flight', 'revoked', 'behind']) {
    const draft = await eventually(() => world.draft(body));
    drafts.push(await eventually(() => world.approve(draft, { idempotencyKey: body })));
  }
  const [inFlight, revoked, behind] = drafts;
  await call.arrived;
  await eventually(() => world.person.revoke({ id: revoked.id, idempotencyKey: 'revoke' }));

  // The outcome is written to a primary that dies before its replica hears of it.
  const servers = await group.healthy();
  await group.cutReplica(servers);
  call.answer();
  await world.until(inFlight, 'sent');
  await group.failOver(servers);
  await group.healthy();

  await world.until(behind, 'sent');
  expect((await world.person.show({ id: inFlight.id })).attempts).toMatchObject([{ outcome: 'sent' }]);
  expect((await world.item(revoked)).state).toBe('awaiting_approval');
  expect(textsOn(world.telegram)).toEqual(['in flight', 'behind']);
});

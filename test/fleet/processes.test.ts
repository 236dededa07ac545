import { expect, test } from 'vitest';
import { httpApi } from '../../surfaces/client/http-api.ts';
import { scratchServer } from '../infra/scratch.ts';
import { CHAT, SLACK_CHANNEL, startWorld } from '../support/world.ts';
import { holdNextCall, textsOn } from './held-call.ts';

async function startProcess(world, ...args) {
  const gateway = world.spawn(['gateway', 'start', '--port', '0', ...args]);
  await gateway.printed(/"ready"/);
  return gateway;
}

test('SIGTERM finishes the calls in flight, starts no other, and leaves nothing unconfirmed', async () => {
  const world = await startWorld({ roles: [] });
  const calls = [holdNextCall(world.telegram), holdNextCall(world.slack)];
  const inFlight = [await world.approved('a'), await world.approved('b', { platform: 'slack', target: SLACK_CHANNEL })];
  const behind = await world.approved('behind');
  const gateway = await startProcess(world);
  await Promise.all(calls.map(({ arrived }) => arrived));

  gateway.child.kill('SIGTERM');
  await gateway.printed(/stopping/);
  for (const { answer } of calls) answer();
  expect((await gateway.exited).code).toBe(0);
  const items = await Promise.all([...inFlight, behind].map(world.item));
  expect(items.map(({ state }) => state)).toEqual(['sent', 'sent', 'approved']);
  expect((await world.person.status({})).hosts).toEqual([]);

  await world.start();
  await world.until(behind, 'sent');
  expect(textsOn(world.telegram)).toEqual(['a', 'behind']);
});

test.each(['kill', 'freeze'])('SIGTERM ends a gateway whose Redis does not answer (%s)', async (fault) => {
  const redis = await scratchServer();
  const gateway = await startProcess(await startWorld({ redisUrl: redis.url, roles: [] }));
  await redis[fault]();
  gateway.child.kill('SIGTERM');
  expect((await gateway.exited).code).toBe(0);
  redis.thaw();
});

test('each role can run in a process of its own, and a role in several', async () => {
  const world = await startWorld({ roles: [] });
  const roles = ['api', 'publisher', 'publisher', 'reconciler'];
  const [api] = await Promise.all(roles.map((role) => startProcess(world, '--roles', role)));
  const [, url] = await api.printed(/listening on (http:[^"]+)/);
  const agent = httpApi({ url, key: await world.key('agent', 'writer') });
  const { hosts } = await world.person.status({});
  expect(hosts.map((host) => host.roles.join()).sort()).toEqual(roles);

  const texts = Array.from({ length: 20 }, (_, index) => `post ${index}`);
  for (const body of texts)
    await world.approve((await agent.propose({ platform: 'telegram', target: CHAT, body })).item);
  await world.telegram.waitForPosts(texts.length);
  expect(textsOn(world.telegram)).toEqual(texts);
}, 60_000);

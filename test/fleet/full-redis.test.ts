import { expect, test } from 'vitest';
import { scratchServer } from '../infra/scratch.ts';
import { startWorld } from '../support/world.ts';
import { holdNextCall, textsOn } from './held-call.ts';
import { command } from './sentinel-group.ts';

test('a full Redis refuses new drafts, keeps outcomes and decisions, and flows again once there is room', async () => {
  const redis = await scratchServer();
  const world = await startWorld({ redisUrl: redis.url });
  const call = holdNextCall(world.telegram);
  const inFlight = await world.approved('in flight');
  await call.arrived;
  const [revoked, wanted, unwanted] = [
    await world.approved('no'),
    await world.draft('yes'),
    await world.draft('never'),
  ];

  await command(redis, 'CONFIG', 'SET', 'maxmemory', 1);
  const refusal = await world.draft('one more').catch((error) => error);
  expect(refusal.code).toBe('UNAVAILABLE');
  expect(refusal.message).toMatch(/Redis is full: raise its maxmemory.*Nothing was sent or changed/);
  await world.person.revoke({ id: revoked.id });
  await world.person.decide({ id: unwanted.id, decision: 'reject' });
  call.answer();
  await world.until(inFlight, 'sent');
  await world.approve(wanted);
  await world.person.pause({ bot: 'sl' });
  expect((await world.person.status({})).pauses).toHaveLength(1);

  await command(redis, 'CONFIG', 'SET', 'maxmemory', 0);
  await world.until(wanted, 'sent');
  await world.until(await world.approved('one more'), 'sent');
  expect(textsOn(world.telegram)).toEqual(['in flight', 'yes', 'one more']);
  expect((await world.person.list({ state: 'all' })).items).toHaveLength(5);
});

import { expect, test } from 'vitest';
import { eventually, startWorld } from '../support/world.ts';
import { openEvents, signIn } from './session-client.ts';

async function listen(host, key) {
  const events = await openEvents(host, { cookie: (await signIn(host, { key })).cookie });
  await eventually(() => expect(events.count('ready')).toBe(1));
  return events;
}

test("another host's change arrives without its text, and only for those who may see it", async () => {
  const world = await startWorld({ roles: ['api'] });
  const other = await world.addHost({ roles: ['api'] });
  const [outsider, insider] = [
    await listen(other, await world.key('approver', 'someone-else')),
    await listen(other, await world.key('approver')),
  ];
  await world.draft('the launch date');
  await eventually(() => expect(insider.count('change')).toBe(1));
  expect(insider.text).toMatch(/^(event: \w+\ndata: {}\n\n)+$/);

  const beats = outsider.count('heartbeat');
  await eventually(() => expect(outsider.count('heartbeat')).toBeGreaterThan(beats + 1));
  expect(outsider.count('change')).toBe(0);
});

test('a burst of changes makes a few events', async () => {
  const world = await startWorld({ roles: ['api'] });
  const events = await listen(world, await world.key('approver'));
  await Promise.all(Array.from({ length: 900 }, (_, index) => world.draft(`draft ${index}`)));
  await eventually(() => expect(events.count('change')).toBeGreaterThan(0));
  expect(events.count('change')).toBeLessThan(50);
});

test('the stream ends when its key is revoked, and when the server closes', async () => {
  const world = await startWorld({ roles: ['api'] });
  const [revoked, kept] = [
    await listen(world, await world.key('approver')),
    await listen(world, await world.key('admin')),
  ];
  await world.person.revokeKey({ name: 'approver-1' });
  await revoked.ended;
  expect(revoked.count('signed-out')).toBe(1);
  await Promise.all([world.gateway.stop(), kept.ended]);
  expect(kept.count('signed-out')).toBe(0);
});

test('the stream is for people', async () => {
  const world = await startWorld({ roles: ['api'] });
  expect((await openEvents(world)).status).toBe(401);
  expect((await openEvents(world, { authorization: `Bearer ${await world.key('agent', 'writer')}` })).status).toBe(403);
});

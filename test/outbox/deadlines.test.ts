import { expect, test } from 'vitest';
import { beat } from '../../queues/fleet/hosts.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/limits.ts';
import { REFUSED, SENT, startIdleWorld } from '../support/by-hand.ts';
import { CHAT } from '../support/world.ts';

async function stateAfter(world, item, ms) {
  world.shift(ms);
  await visitDueItems(world.store);
  return (await world.item(item)).state;
}

test('an approval on day 8 is refused, though no sweep has run', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  world.shift(7 * DAY);
  await expect(world.approve(item)).rejects.toThrow(`cannot approve an item in state expired (${item.id})`);
});

test('hosts that come back after 25 hours post nothing stale', async () => {
  const world = await startIdleWorld();
  const stale = await world.approved('doors open at 6');
  world.shift(25 * HOUR);
  const fresh = await world.approved('fresh');
  await world.start(['publisher']);
  await world.until(fresh, 'sent');
  expect((await world.item(stale)).state).toBe('expired');
  expect(world.telegram.posts).toMatchObject([{ text: 'fresh' }]);
});

test('a deadline that passes between the claim and the attempt stops the call', async () => {
  const world = await startIdleWorld();
  const item = await world.approved('hello', { expiresInSeconds: 30 });
  const claim = await world.claim();
  world.shift(30 * SECOND);
  expect(await world.ledger.begin(claim)).toBeUndefined();
  expect((await world.item(item)).state).toBe('expired');
});

test("no edit, hold or revoke stretches a draft's own deadline", async () => {
  const world = await startIdleWorld();
  const { id, expiresAt } = await world.approved('hello', { expiresInSeconds: 900 });
  await world.person.revoke({ id });
  await world.person.decide({ id, decision: 'hold', reason: 'wait' });
  expect((await world.person.edit({ id, body: 'edited' })).item.expiresAt).toBe(expiresAt);
});

test('a failed item expires after 7 days', async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), REFUSED);
  expect(await stateAfter(world, item, 7 * DAY - MINUTE)).toBe('failed');
  expect(await stateAfter(world, item, MINUTE)).toBe('expired');
});

test('a review that stays silent for 10 minutes reads UNAVAILABLE, and the item reaches a person', async () => {
  const world = await startIdleWorld();
  const agent = world.as({ name: 'key:a', role: 'agent', personalities: ['reviewed'] });
  const { item } = await agent.propose({ platform: 'telegram', target: CHAT, body: 'hello' });
  expect(await stateAfter(world, item, 9 * MINUTE)).toBe('awaiting_review');
  expect(await stateAfter(world, item, MINUTE)).toBe('awaiting_approval');
  expect((await world.item(item)).review.verdict).toBe('unavailable');
});

test('a claim whose host is gone is released before an attempt, and its late attempt is refused', async () => {
  const world = await startIdleWorld();
  const item = await world.approved();
  const claim = await world.claim();
  expect(await stateAfter(world, item, 30 * SECOND)).toBe('sending');
  expect(await stateAfter(world, item, 15 * SECOND)).toBe('approved');

  const successor = await world.open(item);
  expect(await world.ledger.begin(claim)).toBeUndefined();
  await world.ledger.refuse(claim, { kind: 'fail', cause: 'too late' });
  await world.ledger.settle(successor, SENT);
  expect((await world.item(item)).state).toBe('sent');
});

test('a claim whose host is alive is left alone for 10 minutes', async () => {
  const world = await startIdleWorld();
  const item = await world.approved();
  await world.open(item);
  const heartbeat = { id: 'by-hand', roles: [], bots: [], policyDigest: '', notices: [], startedAt: 0 };
  const aliveAfter = async (ms) => {
    world.shift(ms);
    await beat(world.store, world.outbox.config.current(), heartbeat, []);
    return stateAfter(world, item, 0);
  };
  expect(await aliveAfter(9 * MINUTE)).toBe('sending');
  expect(await aliveAfter(MINUTE)).toBe('unconfirmed');
});

test('silence brings a reminder, an escalation and expiry, and never an approval', async () => {
  const world = await startIdleWorld();
  const item = await world.draft('hello', { expiresInSeconds: 1200 });
  const codes = [];
  for (let quarter = 0; quarter < 4; quarter++) {
    await stateAfter(world, item, 5 * MINUTE);
    codes.push((await world.person.history({ id: item.id })).rows.at(-1).code);
  }
  expect(codes).toEqual(['outbox.propose', 'outbox.remind', 'outbox.escalate', 'outbox.expire']);
});

test('the scheduled reconciler expires items with nobody asking', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  await world.start(['reconciler']);
  world.shift(7 * DAY);
  await world.until(item, 'expired');
});

import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { startWorld } from '../support/world.ts';

const PAYMENT = { tool: 'pay', arguments: { to: 'acct-1', cents: 500 }, runId: 'run-1' };

async function proposed() {
  const world = await startWorld({ roles: [] });
  const { item } = await world.agent.proposeToolCall(PAYMENT);
  return { world, item, id: item.id };
}

test('a tool not seen before is gated, and a person sees its run, arguments and expiry', async () => {
  const { world, item, id } = await proposed();
  expect((await world.person.list({})).items).toMatchObject([
    { id, personalityId: 'writer', ...PAYMENT, expiresAt: item.createdAt + DAY },
  ]);
  await expect(world.agent.claim({ id })).rejects.toMatchObject({ code: 'CONFLICT' });
  await expect(world.agent.result({ id })).rejects.toMatchObject({ code: 'CONFLICT' });
  expect((await world.person.gates({})).gates).toEqual([{ personality: 'writer', tool: 'pay', gated: true }]);
});

test('the approval covers the canonical arguments, and is claimed once', async () => {
  const { world, item, id } = await proposed();
  await world.approve(item);
  const reordered = await world.agent.proposeToolCall({ tool: 'pay', arguments: { cents: 500, to: 'acct-1' } });
  const larger = await world.agent.proposeToolCall({
    tool: 'pay',
    arguments: { cents: 5000, to: 'acct-1' },
    claim: true,
  });
  expect([reordered.item.id, larger.item.state, larger.claimed]).toEqual([id, 'awaiting_approval', false]);

  const claims = await Promise.allSettled([1, 2, 3].map(() => world.agent.claim({ id })));
  expect(claims.flatMap((claim) => claim.value?.arguments ?? [])).toEqual([PAYMENT.arguments]);
  expect((await world.agent.result({ id })).item.state).toBe('sent');
});

test('a claim whose answer was lost can be repeated with its own key, until the call has run', async () => {
  const { world, item, id } = await proposed();
  await world.approve(item);
  await world.agent.claim({ id, idempotencyKey: 'mine' });
  await world.agent.claim({ id, idempotencyKey: 'mine' });
  await expect(world.agent.claim({ id, idempotencyKey: 'another' })).rejects.toMatchObject({ code: 'CONFLICT' });
  await world.agent.result({ id });
  await expect(world.agent.claim({ id, idempotencyKey: 'mine' })).rejects.toMatchObject({ code: 'CONFLICT' });
});

test('a call whose result never came is never repeated, and a late result still counts', async () => {
  const { world, item, id } = await proposed();
  await world.approve(item);
  await world.agent.claim({ id });
  world.shift(30 * MINUTE);
  await visitDueItems(world.store);
  expect(await world.agent.proposeToolCall({ ...PAYMENT, claim: true })).toMatchObject({
    item: { id, state: 'unconfirmed' },
    claimed: false,
  });
  await expect(world.agent.claim({ id })).rejects.toMatchObject({ code: 'CONFLICT' });
  await expect(world.person.resolve({ id, outcome: 'resend' })).rejects.toThrow('cannot resend a tool call');
  expect((await world.agent.result({ id })).item.state).toBe('sent');
});

test('a call that ran and failed says so', async () => {
  const { world, item, id } = await proposed();
  await world.approve(item);
  await world.agent.claim({ id });
  await world.agent.result({ id, error: 'no funds' });
  expect(await world.agent.show({ id })).toMatchObject({
    item: { state: 'sent' },
    message: expect.stringContaining('failed: no funds'),
  });
});

test('a tool call cannot be edited or returned, and expires as a refusal', async () => {
  const { world, item, id } = await proposed();
  await expect(world.person.edit({ id, body: '{}' })).rejects.toThrow('cannot edit a tool call');
  await expect(world.person.decide({ id, decision: 'request-change', reason: 'less' })).rejects.toThrow('a tool call');
  world.shift(DAY);
  await expect(world.approve(item)).rejects.toThrow('expired');
  expect((await world.agent.show({ id })).message).toMatch(/^Refused\. pay has NOT run/);
});

test('an unlocked tool runs at once for that personality alone, unless it is paused or locked again', async () => {
  const world = await startWorld({ roles: [] });
  const call = (api = world.agent, claim = true) => api.proposeToolCall({ ...PAYMENT, claim });
  await world.person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  expect([(await call()).claimed, (await call()).claimed]).toEqual([true, true]);
  expect((await call(world.as({ name: 'key:o', role: 'agent', personalities: ['other'] }))).claimed).toBe(false);

  await world.person.pause({ personality: 'writer' });
  const held = await call();
  expect(held.claimed).toBe(false);
  await world.person.resume({ personality: 'writer' });
  await world.person.setGate({ personality: 'writer', tool: 'pay', gated: true });
  await expect(world.agent.claim({ id: held.item.id })).rejects.toThrow('awaiting_approval');
});

test("an agent cannot claim a message's approval, or report it sent", async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.approved();
  await expect(world.agent.claim({ id })).rejects.toThrow('is a message');
  await expect(world.agent.result({ id })).rejects.toThrow('is a message');
});

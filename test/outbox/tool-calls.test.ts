import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { httpApi } from '../../surfaces/client/http-api.ts';
import { startWorld } from '../support/world.ts';

const PAYMENT = { tool: 'pay', arguments: { to: 'acct-1', cents: 500 }, runId: 'run-1' };

const [MINE, ANOTHER] = ['a'.repeat(16), 'b'.repeat(16)];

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

test('a claim whose answer was lost can be repeated with its own token, until the call has run', async () => {
  const { world, item, id } = await proposed();
  await world.approve(item);
  await world.agent.claim({ id, claimToken: MINE });
  await world.agent.claim({ id, claimToken: MINE });
  await expect(world.agent.claim({ id, claimToken: ANOTHER })).rejects.toMatchObject({ code: 'CONFLICT' });
  await world.agent.result({ id });
  await expect(world.agent.claim({ id, claimToken: MINE })).rejects.toMatchObject({ code: 'CONFLICT' });
});

test.each([true, false])(
  'a rerun with the same Idempotency-Key is never granted the claim (gated: %s)',
  async (gated) => {
    const world = await startWorld({ roles: ['api'] });
    await world.person.setGate({ personality: 'writer', tool: 'pay', gated });
    const call = { ...PAYMENT, idempotencyKey: 'refund-1', claim: true };
    if (gated) await world.approve((await world.agent.proposeToolCall(call)).item);
    const client = httpApi({ url: world.url, key: await world.key('agent', 'writer') });
    const answers = [];
    for (const api of [client, client, world.agent]) answers.push(await api.proposeToolCall(call));
    expect(answers.map(({ claimed }) => claimed)).toEqual([true, false, false]);
    await expect(client.claim({ id: answers[0].item.id, idempotencyKey: 'refund-1' })).rejects.toThrow('cannot claim');
  },
);

test('a repeated claim meets the pause', async () => {
  const world = await startWorld({ roles: [] });
  await world.person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  const call = () => world.agent.proposeToolCall({ ...PAYMENT, idempotencyKey: 'k', claim: true, claimToken: MINE });
  const { item } = await call();
  expect((await call()).claimed).toBe(true);
  await world.person.pause({ revoke: true });
  expect((await call()).claimed).toBe(false);
  await expect(world.agent.claim({ id: item.id, claimToken: MINE })).rejects.toThrow('paused');
});

test('a call that waited while its tool was unlocked runs once, and leaves nothing to approve', async () => {
  const { world, item, id } = await proposed();
  await world.person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  const repeat = await world.agent.proposeToolCall({ ...PAYMENT, claim: true });
  expect(repeat).toMatchObject({ claimed: true, item: { id, approvedBy: 'policy' } });
  await expect(world.approve(item)).rejects.toMatchObject({ code: 'CONFLICT' });
});

test('unlocking a tool does not lift a hold on its call', async () => {
  const { world, id } = await proposed();
  await world.person.decide({ id, decision: 'hold', reason: 'ask finance' });
  await world.person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  expect(await world.agent.proposeToolCall({ ...PAYMENT, claim: true })).toMatchObject({
    claimed: false,
    item: { id },
  });
});

test('a call of an unlocked tool that a pause refuses ends there, and can be made again afterwards', async () => {
  const world = await startWorld({ roles: [] });
  await world.person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  const call = () => world.agent.proposeToolCall({ ...PAYMENT, claim: true, idempotencyKey: 'k' });
  await world.person.pause({});
  expect(await call()).toMatchObject({ claimed: false, message: expect.stringMatching(/NOT run.*paused/) });
  expect((await world.person.list({ state: 'approved,sending' })).items).toEqual([]);
  await world.person.resume({});
  expect((await call()).claimed).toBe(true);
});

test('a finished ungated call keeps a digest of large arguments, and a gated one keeps them whole', async () => {
  const world = await startWorld({ roles: [] });
  await world.person.setGate({ personality: 'writer', tool: 'open', gated: false });
  const large = { file: 'x'.repeat(200_000) };
  async function kept(tool, args) {
    const { item } = await world.agent.proposeToolCall({ tool, arguments: args });
    if (item.state !== 'approved') await world.approve(item);
    expect((await world.agent.claim({ id: item.id })).arguments).toEqual(args);
    await world.agent.result({ id: item.id });
    return (await world.item(item)).arguments;
  }
  expect(await kept('open', large)).toEqual({ bytes: 200_011, sha256: sha256(JSON.stringify(large)) });
  expect(await kept('open', { small: 1 })).toEqual({ small: 1 });
  expect(await kept('locked', large)).toEqual(large);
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

test('a tool call cannot be returned, and expires as a refusal', async () => {
  const { world, item, id } = await proposed();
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
  expect((await call()).claimed).toBe(false);
  const held = await call(world.agent, false);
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

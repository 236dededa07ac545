import { expect, test, vi } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { eventually } from '../support/world.ts';
import { deadUrl, lossyNetwork, runModule, snippets, startAgentWorld } from './connect.ts';

async function gated(options, tool = vi.fn(async () => 'done')) {
  const world = await startAgentWorld();
  return { world, tool, call: createClient(world.connection).gate('refund', tool, options) };
}

test('the documented function pauses until its call is approved', async () => {
  const world = await startAgentWorld();
  const printed = runModule(snippets('tool-gates.md', 'In TypeScript')[0], world.access);
  const item = await world.waiting();
  expect(item).toMatchObject({ tool: 'refund', runId: 'support-run-17', arguments: { order: 'A-1001', cents: 2500 } });
  await world.approve(item);
  expect(await printed).toBe('Refunded 2500 cents of A-1001.\n');
  expect((await world.item(item)).state).toBe('sent');
});

test('it runs with the approved arguments, whatever the caller does to its own afterwards', async () => {
  const { world, tool, call } = await gated();
  const args = { cents: 5, note: undefined };
  const result = call(args);
  args.cents = 5000;
  await world.approve(await world.waiting());
  await result;
  expect(tool.mock.calls).toStrictEqual([[{ cents: 5 }]]);
});

test('of many callers that wait for one approval, one runs', async () => {
  const { world, tool, call } = await gated({ waitSeconds: 0 });
  await expect(call({ a: 1, b: 2 })).rejects.toMatchObject({ name: 'NotRunError', waiting: true });
  await world.approve(await world.waiting());
  await Promise.allSettled(Array.from({ length: 8 }, () => call({ b: 2, a: 1 })));
  expect(tool).toHaveBeenCalledOnce();
});

test('an approval covers no other arguments', async () => {
  const { world, tool, call } = await gated({ waitSeconds: 0 });
  await call({ cents: 5 }).catch(({ item }) => world.approve(item));
  await expect(call({ cents: 6 })).rejects.toMatchObject({ waiting: true });
  expect(tool).not.toHaveBeenCalled();
});

test('a rejection gives its reason, at once and to the same call later', async () => {
  const { world, tool, call } = await gated();
  const refused = expect(call({})).rejects.toThrow(/NOT run.*too much/);
  await world.person.decide({ id: (await world.waiting()).id, decision: 'reject', reason: 'too much' });
  await refused;
  await expect(call({})).rejects.toThrow(/NOT run.*too much/);
  expect(tool).not.toHaveBeenCalled();
});

test('an expiry counts as a refusal', async () => {
  const { world, call } = await gated();
  await world.start(['reconciler']);
  const refused = expect(call({})).rejects.toThrow(/NOT run.*expired/);
  await world.waiting();
  world.shift(DAY + 1000);
  await refused;
});

test('while the outbox is paused nothing runs, and the approval stands', async () => {
  const { world, tool, call } = await gated({ waitSeconds: 0 });
  await call({}).catch(({ item }) => world.approve(item));
  await world.person.pause({});
  await expect(call({})).rejects.toThrow(/NOT run.*paused/);
  await world.person.resume({});
  await call({});
  expect(tool).toHaveBeenCalledOnce();
});

test('a claim whose reply is lost still runs the function once', async () => {
  const world = await startAgentWorld();
  await world.unlock('refund');
  const { url, paths } = await lossyNetwork(world.url, (_, number) => number === 1);
  const tool = vi.fn();
  await createClient({ ...world.connection, url }).gate('refund', tool)({});
  expect(tool).toHaveBeenCalledOnce();
  expect(paths.map((path) => path.split('/').at(-1))).toEqual(['tool-calls', 'tool-calls', 'result']);
  expect(await world.items()).toMatchObject([{ state: 'sent', approvedBy: 'policy' }]);
});

test('a call of an unlocked tool that is cancelled as it runs is recorded as cancelled', async () => {
  const cancel = new AbortController();
  const { world, call } = await gated({}, () => new Promise(() => cancel.abort()));
  await world.unlock('refund');
  void call({}, { abortSignal: cancel.signal });
  const cancelled = { state: 'sent', failureReason: expect.stringContaining('cancelled') };
  await eventually(async () => expect(await world.items()).toMatchObject([cancelled]));
});

test('one that is cancelled while its claim is on the way does not run', async () => {
  const world = await startAgentWorld();
  await world.unlock('refund');
  const [cancel, tool] = [new AbortController(), vi.fn()];
  const { url } = await lossyNetwork(world.url, () => cancel.abort());
  const call = createClient({ ...world.connection, url }).gate('refund', tool);
  await expect(call({}, { abortSignal: cancel.signal })).rejects.toThrow('has NOT run');
  expect(tool).not.toHaveBeenCalled();
  expect(await world.items()).toMatchObject([{ state: 'sent', failureReason: expect.stringContaining('before') }]);
});

test("a function's own error reaches its caller and not the store", async () => {
  const { world, call } = await gated({}, () => Promise.reject(new Error('card 4111 declined')));
  await world.unlock('refund');
  await expect(call({})).rejects.toThrow('card 4111 declined');
  const shown = await world.person.show({ id: (await world.items())[0].id });
  expect(shown.item.state).toBe('sent');
  expect(JSON.stringify(shown)).not.toContain('card 4111');
});

test.each([
  [[{ at: new Date(0) }]],
  [[{ cents: Number.NaN }]],
  [[{ ids: new Set([1]) }]],
  [['A-1001', 2500]],
  [['A-1001', { cents: 2500 }]],
])('the arguments %o, which an approver would not see as they are, are refused', async (args) => {
  const { world, tool, call } = await gated();
  await expect(call(...args)).rejects.toThrow('has NOT run');
  expect([tool.mock.calls, await world.items()]).toEqual([[], []]);
});

test('with no outbox the function does not run', async () => {
  const tool = vi.fn();
  const call = createClient({ url: await deadUrl(), key: 'any' }).gate('refund', tool);
  await expect(call({})).rejects.toThrow(/NOT run.*Gateway not active/);
  expect(tool).not.toHaveBeenCalled();
});

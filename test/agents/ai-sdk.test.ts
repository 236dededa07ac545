import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, stepCountIs, tool } from 'ai';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { startModel } from '../../infra/stand-ins/model.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { CHAT, eventually } from '../support/world.ts';
import { idIn, runModule, snippets, startAgentWorld } from './connect.ts';

const calls = (name, input) => ({ toolCalls: [{ name, input }] });
const send = (more) => calls('send_message', { platform: 'telegram', target: CHAT, body: 'Version 2.0', ...more });

async function scripted(script) {
  const standIn = await startModel(script);
  onTestFinished(standIn.close);
  const model = createOpenAICompatible({ name: 'stand-in', baseURL: standIn.url })('scripted');
  const results = () => standIn.requests.at(-1).toolResults;
  return {
    ...standIn,
    results,
    loop: (tools) => generateText({ model, tools, prompt: 'Go.', stopWhen: stepCountIs(5) }),
  };
}

test('the documented loop queues a draft, and the model learns the final text', async () => {
  const world = await startAgentWorld();
  const model = await scripted(({ toolResults: [receipt, outcome] }) => {
    if (outcome) return 'Announced.';
    return receipt ? calls('wait_for_outcome', { id: idIn(receipt) }) : send();
  });
  const program = `${snippets('agents.md', 'AI SDK')[0]}
    import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
    console.log(await announce(createOpenAICompatible({ name: 'stand-in', baseURL: '${model.url}' })('scripted')));`;
  const printed = runModule(program, world.access);
  const { id } = await world.waiting();
  await world.approve((await world.person.edit({ id, body: 'Version 2.0 is out.' })).item);
  expect(await printed).toBe('Announced.\n');
  expect(model.results()).toEqual([
    expect.stringMatching(/^Queued for approval.*NOT sent/),
    expect.stringMatching(/^Message sent to.*A person edited it.*Version 2\.0 is out\.$/s),
  ]);
});

test("the host states the turn's origin, and the model cannot", async () => {
  const world = await startAgentWorld();
  await eventually(async () => expect((await world.person.status({})).bots[0].hosts).not.toEqual([]));
  const host = createClient({ url: world.url, key: await world.key('host') });
  const model = await scripted([send({ origin: `telegram:${CHAT}` }), send({ target: '4242' }), 'Done.']);
  await model.loop(await host.tools({ personality: 'writer', origin: 'telegram:4242' }));
  expect(model.results()).toEqual([expect.stringContaining('origin'), 'Message sent to telegram:4242']);
  expect(await world.items()).toMatchObject([{ rule: 'own-chat' }]);
});

test("a gated function serves as a tool's execute, and the model reads its refusal", async () => {
  const world = await startAgentWorld();
  const execute = createClient(world.connection).gate('refund', () => expect.unreachable());
  const model = await scripted([calls('refund', { cents: 5 }), 'It was refused.']);
  const looped = model.loop({ refund: tool({ inputSchema: z.object({ cents: z.int() }), execute }) });
  await world.person.decide({ id: (await world.waiting()).id, decision: 'reject', reason: 'no receipt' });
  await looped;
  expect(model.results()).toEqual([expect.stringMatching(/refund has NOT run.*no receipt/)]);
});

test('a gated function runs with the arguments that a person edited, and the model is told', async () => {
  const world = await startAgentWorld();
  const edits = [];
  const onEdit = (_notice, args) => edits.push(args);
  const execute = createClient(world.connection).gate('refund', ({ cents }) => `Refunded ${cents}.`, { onEdit });
  const model = await scripted([calls('refund', { cents: 500 }), 'Done.']);
  const looped = model.loop({ refund: tool({ inputSchema: z.object({ cents: z.int() }), execute }) });
  await world.approve((await world.person.edit({ id: (await world.waiting()).id, arguments: { cents: 5 } })).item);
  await looped;
  expect(model.results()).toEqual([expect.stringMatching(/^Refunded 5\..*not yours: \{"cents":5\}$/s)]);
  expect(edits).toEqual([{ cents: 5 }]);
});

import { expect, test } from 'vitest';
import { run, snippets, startAgentWorld } from '../agents/connect.ts';
import { CHAT } from '../support/world.ts';

const curl = async (snippet, env) => JSON.parse(await run('sh', ['-c', snippet], env));

test('the Python snippet sends, waits for the post, and is safe to run again', async () => {
  const world = await startAgentWorld();
  const python = () => run('python3', ['-c', snippets('agents.md', 'Python')[0]], { ...world.access, PYTHONUTF8: '1' });
  const printed = python();
  await world.approve(await world.waiting());
  expect(await printed).toMatch(/^Queued for approval.*\nMessage sent to/);
  expect(await python()).toMatch(/^Message sent to/);
  expect(world.telegram.posts).toMatchObject([{ chatId: CHAT, text: 'Version 2.0 is out.' }]);
});

test('the curl snippets queue a draft, and show that a watcher would be refused', async () => {
  const world = await startAgentWorld();
  const [propose, check] = snippets('agents.md', 'curl');
  expect(await curl(check, world.access)).toMatchObject({ action: 'refuse', message: expect.stringContaining('wake') });
  expect((await curl(propose, world.access)).item.id).toBe((await world.waiting()).id);
});

test('two curl calls list a tool call and approve it', async () => {
  const world = await startAgentWorld();
  const { item } = await world.agent.proposeToolCall({ tool: 'refund', arguments: { cents: 5 }, runId: 'run-1' });
  const [list, decide] = snippets('tool-gates.md', 'Over HTTP');
  const env = { ...world.access, ETHOS_KEY: await world.key('approver'), ID: item.id };
  expect((await curl(list, env)).items).toMatchObject([
    { personalityId: 'writer', runId: 'run-1', tool: 'refund', arguments: { cents: 5 }, expiresAt: item.expiresAt },
  ]);
  expect((await curl(decide, env)).item.state).toBe('approved');
});

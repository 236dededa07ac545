import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CreateTaskResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { MINUTE } from '../../shared/limits.ts';
import { packagePath } from '../../shared/package-path.ts';
import { eventually } from '../support/world.ts';
import { connectMcp, documentedServer, idIn, lossyNetwork, snippets, startAgentWorld } from './connect.ts';

describe('in front of server-everything', () => {
  /** The documented entry, with the installed copy in place of npx. */
  function everything(world, version, options = [], env = {}) {
    const server = documentedServer(snippets('tool-gates.md', 'In front of an MCP server')[0], world.connection);
    const [mcp, proxy, dashes, , name, ...rest] = server.args;
    const upstream = [process.execPath, packagePath('node_modules', name, 'dist/index.js'), ...rest];
    return connectMcp(version, {
      ...server,
      args: [mcp, proxy, ...options, dashes, ...upstream],
      env: { ...server.env, ...env },
    });
  }

  test.each(['v1', 'v2'])(
    'with the client %s, a call waits, and the identical one picks up the decision',
    async (version) => {
      const world = await startAgentWorld();
      const client = await everything(world, version, ['--wait', '0']);
      await client.listTools();
      // This tool declares an outputSchema.
      const call = () => client.say('get-structured-content', { location: 'Chicago' });
      const queued = await call();
      expect(queued).toEqual({ isError: false, text: expect.stringContaining('has NOT run') });
      expect(await call()).toEqual(queued);
      const item = await world.waiting();
      expect(item).toMatchObject({ tool: 'get-structured-content', arguments: { location: 'Chicago' } });

      await world.approve(item);
      expect((await call()).text).toContain('temperature');
      const again = idIn((await call()).text);
      expect(again).not.toBe(item.id);
      await world.person.decide({ id: again, decision: 'reject', reason: 'once is enough' });
      expect(await call()).toEqual({ isError: true, text: expect.stringMatching(/NOT run.*once is enough/) });
    },
  );

  test('a call approved during its wait runs, and all else passes through but our secrets', async () => {
    const world = await startAgentWorld();
    const client = await everything(world, 'v1', ['--name', 'all'], { REDIS_URL: 'redis://secret', ITS_OWN: 'kept' });
    const answer = client.say('get-env', {});
    await world.approve(await world.waiting());
    const env = JSON.parse((await answer).text);
    expect(env.ITS_OWN).toBe('kept');
    expect(Object.keys(env).filter((name) => /ETHOS|REDIS/.test(name))).toEqual([]);

    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents[0].uri).toBe(uri);
    expect((await client.getPrompt({ name: 'simple-prompt' })).messages).not.toEqual([]);
    await expect(client.getPrompt({ name: 'missing' })).rejects.toMatchObject({ code: -32602 });

    await world.unlock('all.trigger-long-running-operation');
    const progress = [];
    const slow = { name: 'trigger-long-running-operation', arguments: { duration: 0.2, steps: 2 } };
    // The client drops a notification that it reads together with the result, so listen below it.
    const { onmessage } = client.transport;
    client.transport.onmessage = (message) => {
      if (message.method === 'notifications/progress') progress.push(message.params.progress);
      onmessage(message);
    };
    await client.callTool(slow, undefined, { onprogress() {} });
    expect(progress).toEqual([1, 2]);
  });

  test('a call that starts a task is finished only when the task is, though its client never asks', async () => {
    const world = await startAgentWorld();
    await world.unlock('simulate-research-query');
    const client = await everything(world, 'v1');
    const params = { name: 'simulate-research-query', arguments: { topic: 'tides' }, task: { ttl: MINUTE } };
    const { task } = await client.request({ method: 'tools/call', params }, CreateTaskResultSchema);
    const item = await world.until((await world.items())[0], 'sent');
    expect(item.failureReason).toBeUndefined();
    expect((await client.experimental.tasks.getTask(task.taskId)).status).toBe('completed');
  });
});

describe('in front of a server that misbehaves', () => {
  async function behind(...options) {
    const world = await startAgentWorld();
    const journal = join(world.stateDir, 'calls.log');
    writeFileSync(journal, '');
    const args = ['mcp', 'proxy', ...options, '--', process.execPath, packagePath('test/agents/upstream.js'), journal];
    const connect = (version = 'v1', env = {}) => connectMcp(version, { args, env: { ...world.access, ...env } });
    return { world, args, connect, reached: () => readFileSync(journal, 'utf8').split('\n').slice(0, -1) };
  }

  test('a call whose result never came is not repeated, even by a new proxy', async () => {
    const { world, connect, reached } = await behind();
    const crashed = expect((await connect()).say('crash', {})).rejects.toThrow('may have run');
    const item = await world.approve(await world.waiting());
    await crashed;
    const client = await connect();
    expect((await client.say('crash', {})).text).toContain('Do not run it again');

    await world.start(['reconciler']);
    world.shift(11 * MINUTE);
    await world.until(item, 'unconfirmed');
    expect((await client.say('crash', {})).text).toContain('will not be repeated');
    expect(reached()).toEqual(['crash']);
  });

  test('a call cancelled at the gate does not run when it is approved', async () => {
    const { world, connect, reached } = await behind();
    const client = await connect();
    const cancel = new AbortController();
    const call = client.callTool({ name: 'hang' }, undefined, { signal: cancel.signal });
    const item = await world.waiting();
    cancel.abort();
    await expect(call).rejects.toThrow();
    await client.ping();
    await world.approve(item);
    await client.close();
    expect([(await world.item(item)).state, reached()]).toEqual(['approved', []]);
  });

  test('an ungated call makes one request before it runs, and its report is flushed before exit', async () => {
    const { world, connect } = await behind();
    await Promise.all(['note', 'fail'].map(world.unlock));
    const network = await lossyNetwork(world.url, (_, number) => number === 2);
    const client = await connect('v1', { ETHOS_URL: network.url });
    const words = `a\u2028b ${'é😀'.repeat(30_000)}`;
    expect((await client.say('note', { words })).text === words).toBe(true);
    expect(network.paths.filter((path) => !path.endsWith('/result'))).toEqual(['/api/v1/tool-calls']);
    await expect(client.say('fail', {})).rejects.toThrow('out of paper');
    await client.close();
    expect(await world.items()).toMatchObject([{ state: 'sent' }, { state: 'sent' }]);
  });

  test('with the outbox down it still lists by pages, and runs nothing, ungated or read-only', async () => {
    const { world, connect, reached } = await behind();
    await world.unlock('note');
    await world.gateway.stop();
    const client = await connect();
    const { nextCursor: cursor } = await client.listTools();
    expect((await client.listTools({ cursor })).tools.map(({ name }) => name)).toEqual(['hang', 'fail', 'ask']);
    expect(await client.say('note', {})).toEqual({
      isError: true,
      text: expect.stringMatching(/NOT run.*Gateway not active/),
    });
    expect(reached()).toEqual([]);
  });

  test('at revision 2026-07-28, a call that asks for more input goes on under its one approval', async () => {
    const { world, connect, reached } = await behind('--wait', '0');
    const client = await connect('v2 at 2026-07-28');
    expect((await client.say('ask', {})).text).toContain('has NOT run');
    await world.approve(await world.waiting());
    expect((await client.say('ask', {})).text).toBe('went on from step-2');
    const forged = await client.callTool({ name: 'ask', arguments: {}, requestState: 'step-2' });
    expect(forged.content[0].text).toContain('has NOT run');
    expect(reached()).toEqual(['ask', 'ask']);
  });

  test('no malformed call slips past the gate, and standard output holds only JSON-RPC', async () => {
    const { world, args, reached } = await behind();
    await world.unlock('note');
    const proxy = spawn(process.execPath, [inject('ethosBin'), ...args], { env: world.access });
    onTestFinished(() => void proxy.kill());
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'])
      proxy[stream].on('data', (chunk) => {
        output[stream] += chunk;
      });
    const call = { jsonrpc: '2.0', method: 'tools/call', params: { name: 'crash' } };
    const lines = [
      [{ ...call, id: 1 }],
      call,
      { ...call, id: 2, params: null },
      { ...call, id: 3, params: { name: ['crash'] } },
      { jsonrpc: '2.0', id: 5, Method: call.method, params: call.params },
      { ...call, id: 6, params: { name: 'note', 'argument\u017f': {} } },
    ];
    const illFormed = JSON.stringify({ ...call, id: 4, params: { name: 'note', arguments: { words: '\ud83d' } } });
    proxy.stdin.write(`${[...lines.map((line) => JSON.stringify(line)), '{"cut', illFormed].join('\r\n')}\n`);
    await eventually(() =>
      expect([output.stdout.split('\n').length, output.stderr]).toEqual([9, expect.stringContaining('banner')]),
    );
    proxy.stdin.end();
    expect(await once(proxy, 'close')).toEqual([0, null]);
    const answers = output.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(answers.map(({ error, result }) => error?.code ?? result.isError)).toEqual([
      -32600,
      -32600,
      -32602,
      -32602,
      -32600,
      -32600,
      -32700,
      true,
    ]);
    expect([reached(), await world.items()]).toEqual([[], []]);
  });

  test('a command that cannot start is named', async () => {
    const world = await startAgentWorld();
    const { code, stdout, stderr } = await world.ethos(['mcp', 'proxy', '--', 'no-such-server'], { env: world.access });
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('Cannot start "no-such-server"')]);
  });
});

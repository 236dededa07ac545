// The proxy between a client and a server that the test plays line by line, since the SDKs would round the numbers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { MINUTE } from '../../shared/limits.ts';
import { packagePath } from '../../shared/package-path.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { askToRun } from '../../surfaces/client/tool-gate.ts';
import { callsAwaitingInput } from '../../surfaces/mcp/awaiting-input.ts';
import { eventually } from '../support/world.ts';
import { startAgentWorld } from './connect.ts';

function peer(input, output) {
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  const line = async () => (await lines.next()).value;
  const write = (text) => output.write(`${text}\n`);
  return {
    line,
    write,
    read: async () => JSON.parse(await line()),
    send: (message) => write(JSON.stringify({ jsonrpc: '2.0', ...message })),
  };
}

async function startProxy(env = {}) {
  const world = await startAgentWorld();
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const upstream = [process.execPath, packagePath('test/agents/scripted-upstream.js'), listener.address().port];
  const proxy = spawn(process.execPath, [inject('ethosBin'), 'mcp', 'proxy', '--', ...upstream], {
    env: { ...world.access, ...env },
  });
  onTestFinished(() => void proxy.kill('SIGKILL'));
  const [socket] = await once(listener, 'connection');
  listener.close();
  const [client, server] = [peer(proxy.stdout, proxy.stdin), peer(socket, socket)];
  const serverEnv = await server.read();

  /** Starts a call, approving it if it is gated, and answers with its item. */
  async function start({ gated = true, ...params } = {}) {
    if (!gated) await world.unlock('work');
    client.send({ id: 1, method: 'tools/call', params: { name: 'work', ...params } });
    if (gated) await world.approve(await world.waiting());
    await server.read();
    return (await world.items())[0];
  }
  /** Returns once the proxy has passed on everything that the client sent before, which must be nothing. */
  async function expectNothingForwarded() {
    client.send({ method: 'notifications/marker' });
    expect((await server.read()).method).toBe('notifications/marker');
  }
  return { world, proxy, client, server, serverEnv, start, expectNothingForwarded };
}

test('the server keeps its own variables, and those that are withheld are named', async () => {
  const own = { REDIS_HOST: 'cache', REDIS_PASSWORD: 'its own', ETHOS_THEME: 'dark' };
  const { proxy, serverEnv } = await startProxy({ ...own, REDIS_URL: 'redis://secret' });
  expect(Object.fromEntries(Object.entries(serverEnv).filter(([name]) => /ETHOS|REDIS/.test(name)))).toEqual(own);
  expect(String(await once(proxy.stderr, 'data'))).toContain(
    'Withheld from the server: ETHOS_URL, ETHOS_KEY, REDIS_URL.',
  );
});

const NUMBERS = '{"a":1.234567890123456789,"b":6.022e23,"c":[1234567890123456789,2.50,-0,1E400]}';

test.each([true, false])(
  'a call (gated: %s) is shown, approved and run with the digits that it came in',
  async (gated) => {
    const { world, client, server } = await startProxy();
    if (!gated) await world.unlock('work');
    const call = `{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"work","arguments":${NUMBERS}}}`;
    client.write(call);
    if (gated) await world.approve(await world.waiting());
    expect(await server.line()).toBe(call);
    const result = `{"jsonrpc":"2.0","id":9007199254740993,"result":{"content":[],"structuredContent":${NUMBERS}}}`;
    server.write(result);
    expect(await client.line()).toBe(result);

    const { id } = await world.until((await world.items())[0], 'sent');
    const headers = { authorization: `Bearer ${await world.key('approver')}` };
    for (const path of ['approvals?state=all', `approvals/${id}`])
      expect(await (await fetch(`${world.url}/api/v1/${path}`, { headers })).text()).toContain(
        `"arguments":${NUMBERS}`,
      );
    for (const flags of [[], ['--json']])
      expect((await world.ethos(['outbox', 'show', id, ...flags])).stdout).toContain(
        flags[0] ? `"arguments":${NUMBERS}` : NUMBERS,
      );
    const { a, c } = (await createClient(world.connection).show({ id })).item.arguments;
    expect([String(a), String(c[0]), c[1]]).toEqual(['1.234567890123456789', '1234567890123456789', 2.5]);
  },
);

test('every other message keeps its digits, in both directions', async () => {
  const { client, server } = await startProxy();
  const request = `{"jsonrpc":"2.0","id":1.0,"method":"tools/list","params":{"_meta":${NUMBERS}}}`;
  const list = `{"jsonrpc":"2.0","id":1.0,"result":{"tools":[{"name":"work","inputSchema":${NUMBERS}}]}}`;
  client.write(request);
  expect(await server.line()).toBe(request);
  server.write(list);
  expect(await client.line()).toBe(list);
});

test('a cancelled call of an unlocked tool is recorded as cancelled, and the server is told', async () => {
  const { world, client, server, start } = await startProxy();
  const item = await start({ gated: false });
  client.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  expect((await server.read()).method).toBe('notifications/cancelled');
  await world.until(item, { state: 'sent', failureReason: expect.stringContaining('cancelled') });
});

test('so is one whose client hangs up, while a call at the gate is answered and does not run', async () => {
  const { world, proxy, client, start } = await startProxy();
  const item = await start({ gated: false });
  client.send({ id: 2, method: 'tools/call', params: { name: 'gated' } });
  const { id } = await world.waiting();
  proxy.stdin.end();
  const answers = [await client.read(), await client.read()];
  expect(answers.find((answer) => answer.id === 2).result.content[0].text).toMatch(
    RegExp(`${id}.*NOT run|NOT run.*${id}`),
  );
  await world.until(item, { state: 'sent', failureReason: expect.stringContaining('cancelled') });
});

test('a cancelled call that a person approved shows as unconfirmed, since it may have run', async () => {
  const { world, client, server, start } = await startProxy();
  const item = await start();
  client.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  await server.read();
  await world.start(['reconciler']);
  world.shift(11 * MINUTE);
  await world.until(item, 'unconfirmed');
});

test.each([true, false])(
  'a call (gated: %s) that resumes after input meets the pause, and goes on after it',
  async (gated) => {
    const { world, client, server, start, expectNothingForwarded } = await startProxy();
    const item = await start({ gated });
    server.send({ id: 1, result: { resultType: 'input_required', requestState: 'step-2' } });
    await client.read();
    const resume = (id) => client.send({ id, method: 'tools/call', params: { name: 'work', requestState: 'step-2' } });

    await world.person.pause({});
    resume(2);
    expect((await client.read()).result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('paused') }],
    });
    await expectNothingForwarded();

    await world.person.resume({});
    resume(3);
    server.send({ id: (await server.read()).id, result: { content: [] } });
    await world.until(item, 'sent');
    expect(await world.items()).toHaveLength(1);
  },
);

test('a call of an unlocked tool whose input never comes is recorded as cancelled', async () => {
  const world = await startAgentWorld({ roles: [] });
  await world.unlock('work');
  const call = await askToRun(world.agent, { tool: 'work' }, { waitSeconds: 0 });
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  callsAwaitingInput(world.agent).add(call, { name: 'work' }, 'step-2');
  vi.advanceTimersByTime(9 * MINUTE).useRealTimers();
  await world.until(call.item, { state: 'sent', failureReason: expect.stringContaining('cancelled') });
});

const WORKING = { taskId: 't1', status: 'working' };
const STARTED = { extension: { resultType: 'task', ...WORKING }, '2025-11-25': { task: WORKING } };
const FAILED = expect.stringContaining('error');

test.each([
  ['extension', 'tasks/get', { status: 'completed', result: { content: [] } }, undefined],
  ['extension', 'tasks/get', { status: 'completed', result: { isError: true } }, FAILED],
  ['extension', 'notifications/tasks', { status: 'failed', error: { code: -32603 } }, FAILED],
  ['2025-11-25', 'tasks/result', { content: [] }, undefined],
  ['2025-11-25', 'tasks/cancel', { status: 'cancelled' }, expect.stringContaining('cancelled')],
  ['2025-11-25', 'notifications/tasks/status', { status: 'completed' }, undefined],
])('a task (%s) is only started until %s brings %j', async (revision, method, news, failure) => {
  const { world, client, server, start } = await startProxy();
  const item = await start();
  server.send({ id: 1, result: STARTED[revision] });
  await client.read();
  expect((await world.item(item)).state).toBe('sending');

  if (method.startsWith('notifications')) server.send({ method, params: { ...WORKING, ...news } });
  else {
    client.send({ id: 2, method, params: { taskId: 't1' } });
    server.send({ id: (await server.read()).id, result: news.status ? { ...WORKING, ...news } : news });
  }
  await client.read();
  const { state, failureReason } = await world.item(item);
  expect([state, failureReason]).toEqual(['sent', failure]);
});

test('the proxy polls a task that its client neglects, and keeps the answers to itself', async () => {
  const { world, client, server, start } = await startProxy();
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  const item = await start({ _meta: { ..._meta, progressToken: 7 } });
  server.send({ id: 1, result: { ...STARTED.extension, pollIntervalMs: 1 } });
  await client.read();
  for (const status of ['working', 'completed']) {
    const { id, method, params } = await server.read();
    expect([method, params]).toEqual(['tasks/get', { taskId: 't1', _meta }]);
    server.send({ id, result: { ...WORKING, status, pollIntervalMs: 1 } });
  }
  await world.until(item, 'sent');
  server.send({ method: 'notifications/marker' });
  expect((await client.read()).method).toBe('notifications/marker');
});

test('news of a task renews its claim, so that a long one does not show as unconfirmed', async () => {
  const { world, server, start } = await startProxy();
  const item = await start();
  world.shift(6 * MINUTE);
  server.send({ id: 1, result: STARTED.extension });
  await eventually(async () => expect((await world.item(item)).claimedAt).toBeGreaterThan(item.claimedAt + 5 * MINUTE));
  world.shift(6 * MINUTE);
  await world.start(['reconciler']);
  // Once this shorter-lived draft has expired, the reconciler has looked at everything that was due.
  const draft = await world.draft('hello', { expiresInSeconds: 1 });
  world.shift(2000);
  await world.until(draft, 'expired');
  expect((await world.item(item)).state).toBe('sending');
});

test("a task's input meets the pause", async () => {
  const { world, client, server, start, expectNothingForwarded } = await startProxy();
  await start();
  server.send({ id: 1, result: { ...STARTED.extension, status: 'input_required' } });
  await client.read();
  const update = (id) => client.send({ id, method: 'tasks/update', params: { taskId: 't1', inputResponses: {} } });
  await world.person.pause({});
  update(2);
  expect((await client.read()).error.message).toContain('paused');
  await expectNothingForwarded();
  await world.person.resume({});
  update(3);
  expect((await server.read()).id).toBe(3);
});

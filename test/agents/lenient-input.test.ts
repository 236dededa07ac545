import { expect, test } from 'vitest';
import { parseInput } from '../../shared/api/schemas.ts';
import { parseJson } from '../../shared/text/exact-json.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { bot, CHAT } from '../support/world.ts';
import { startAgentWorld } from './connect.ts';

const DRAFT = { platform: 'telegram', target: CHAT, body: 'hello' };
const mail = (target) => ({ platform: 'email', target });

test.each([
  [
    { target: Number(CHAT), thread: 77, expiresInSeconds: '600' },
    { thread: '77', expiresInSeconds: 600 },
  ],
  [{ platform: ' Telegram', target: ` telegram:${CHAT}` }, {}],
  [{ platform: undefined, target: `telegram:${CHAT}` }, {}],
  [{ subject: '', thread: 0, bot: 'none', note: ' ', expiresInSeconds: 0, dataClass: [], origin: null }, {}],
  [
    { subject: 'N/A', note: 'none', expiresInSeconds: parseJson('600.0') },
    { note: 'none', expiresInSeconds: 600 },
  ],
  [
    { ...mail('Ann <a@example.com>'), subject: 'None' },
    { ...mail('a@example.com'), subject: 'None' },
  ],
  [mail('"Lee, Ann" <a@example.com>'), mail('a@example.com')],
  [mail('mailto:a@example.com'), mail('a@example.com')],
  [
    { platform: 'slack', target: '<#C0123ABC|news>' },
    { platform: 'slack', target: 'C0123ABC' },
  ],
  [{ body: ' 0 ' }, { body: ' 0 ' }],
])('%j has one reading', (sent, read) => {
  expect(parseInput('propose', { ...DRAFT, ...sent })).toEqual({ ...DRAFT, ...read });
});

test.each([
  [{ target: 'slack:C0123ABC' }, 'names slack'],
  [mail('b@example.com <a@example.com>'), 'one email address'],
  [mail('Bo, Ann <a@example.com>'), 'one email address'],
  [mail('Ann <a@example.com>, Bo <b@example.com>'), 'one email address'],
  [{ body: '' }, 'empty'],
  [{ thraed: '77' }, 'thraed'],
])('%j is refused', async (sent, cause) => {
  const world = await startAgentWorld({ roles: [] });
  await expect(world.agent.propose({ ...DRAFT, ...sent })).rejects.toThrow(cause);
});

test.each(['1234567890123456800', '1234567890123456768', '1234567890123450000', '1.2345678901234568e18'])(
  'the id %s may have been rounded by its sender, and is refused',
  (digits) => {
    for (const target of [parseJson(digits), Number(digits)])
      expect(() => parseInput('propose', { ...DRAFT, target })).toThrow(/^target: .*Send it in quotes/);
  },
);

test("a blank never widens an operator's request", () => {
  for (const operation of ['pause', 'resume']) expect(() => parseInput(operation, { bot: '' })).toThrow('bot');
});

test('HTTP, MCP over HTTP and MCP on a closed input all take the same loose draft, with its exact id', async () => {
  const settings = bot('discord.bots.0', 'dc', 'writer', { token: 'test-token', apiUrl: 'http://127.0.0.1:9' });
  const world = await startAgentWorld({ roles: ['api'], settings });
  const draft = (body) =>
    `{"platform":"Discord","target":1234567890123456789,"subject":"","thread":0,"body":"${body}"}`;
  const call = (body) =>
    `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"send_message","arguments":${draft(body)}}}`;
  const headers = { authorization: `Bearer ${world.connection.key}`, 'content-type': 'application/json' };
  const post = async (path, body) => (await fetch(world.url + path, { method: 'POST', headers, body })).text();
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const greeting = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });

  expect(await post('/api/v1/messages', draft('one'))).toContain('Queued for approval');
  expect(await post('/mcp', call('two'))).toContain('Queued for approval');
  expect(await world.ethos(['mcp'], { env: world.access, input: `${greeting}\n${call('three')}` })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Queued for approval'),
  });
  expect((await world.items()).map(({ chatId }) => chatId)).toEqual(Array(3).fill('1234567890123456789'));
});

test("the client's tools take it too, through the schema that the AI SDK checks first", async () => {
  const world = await startAgentWorld();
  const { inputSchema, execute } = (await createClient(world.connection).tools()).send_message;
  const checked = inputSchema.parse({ ...DRAFT, target: Number(CHAT), subject: '', thread: null });
  expect(await execute(checked)).toContain('Queued for approval');
});

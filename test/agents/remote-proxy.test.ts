// `ethos mcp proxy --url`, in front of the official SDK's HTTP servers on loopback.
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Server as ServerV1 } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { parseJson } from '../../shared/text/exact-json.ts';
import { operatorHeaders } from '../../surfaces/mcp/http-headers.ts';
import { eventually } from '../support/world.ts';
import { connectMcp, idIn, serve, startAgentWorld } from './connect.ts';

const IDENTITY = { name: 'remote', version: '1' };
const inputSchema = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
const echo = (args) => ({ content: [{ type: 'text', text: `in ${args.region}` }] });

async function withSessions() {
  const server = new ServerV1(IDENTITY, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: 'echo', inputSchema }] }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => echo(params.arguments));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  return (request, response, body) => transport.handleRequest(request, response, body ? JSON.parse(body) : undefined);
}

function stateless() {
  const handler = createMcpHandler(() => {
    const server = new McpServer(IDENTITY);
    server.registerTool('echo', { inputSchema: fromJsonSchema(inputSchema) }, echo);
    return server;
  });
  return async ({ method, headers }, response, body) => {
    const reply = await handler.fetch(new Request('http://127.0.0.1/', { method, headers, body: body || undefined }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? []).pipe(response);
  };
}

async function proxied(version, handle) {
  const world = await startAgentWorld();
  const requests = [];
  const remote = await serve(async (request, response) => {
    const body = await text(request);
    requests.push({ method: request.method, headers: request.headers, body });
    if (body.includes('hang up')) response.destroy();
    else if (body.includes('redirect')) response.writeHead(307, { location: '/elsewhere' }).end();
    else if (body.includes('unauthorised')) response.writeHead(401).end();
    else await handle(request, response, body);
  });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the proxy fills it in
  const args = ['mcp', 'proxy', '--name', 'far', '--wait', '0', '--url', remote.url, '--header', 'X-Token: ${TOKEN}'];
  const client = await connectMcp(version, { args, env: { ...world.access, TOKEN: 'theirs' } });
  return { world, client, requests, calls: () => requests.filter(({ body }) => body.includes('tools/call')) };
}

test.each([
  ['v1', withSessions],
  ['v2 at 2026-07-28', stateless],
])('a remote tool is registered, gated, and run with edited arguments (%s)', async (version, server) => {
  const { world, client, requests, calls } = await proxied(version, await server());
  await client.listTools();
  await eventually(async () =>
    expect((await world.person.gates({})).gates).toMatchObject([{ tool: 'far.echo', gated: true }]),
  );

  const id = idIn((await client.say('echo', { region: 'us' })).text);
  expect(calls()).toEqual([]);
  const json = '{"id":1234567890123456789,"region":"Zürich"}';
  await world.approve((await world.person.edit({ id, arguments: parseJson(json) })).item);
  const { content } = await client.callTool({ name: 'echo', arguments: { region: 'us' } });
  expect(content.map(({ text }) => text)).toEqual(['in Zürich', expect.stringContaining(`not yours: ${json}`)]);
  expect(calls().map(({ body }) => body.includes(json))).toEqual([true]);
  await world.until({ id }, 'sent');

  await world.unlock('far.echo');
  await expect(client.say('echo', { region: 'unauthorised' })).rejects.toThrow(/HTTP 401.*NOT run/);
  for (const region of ['hang up', 'redirect'])
    await expect(client.say('echo', { region })).rejects.toThrow('may have run');
  expect(calls()).toHaveLength(4);

  await client.close();
  if (server === withSessions) await eventually(() => expect(requests.at(-1).method).toBe('DELETE'));
  expect(new Set(requests.map(({ headers }) => headers['x-token']))).toEqual(new Set(['theirs']));
  expect(JSON.stringify(requests)).not.toContain(world.connection.key);
});

test("a header cannot carry the outbox's key, or a second line", () => {
  const env = { ETHOS_KEY: `ethos_agent_${'0'.repeat(48)}` };
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the proxy fills it in
  expect(() => operatorHeaders(['Authorization: Bearer ${ETHOS_KEY}'], env)).toThrow('a key of the outbox');
  expect(() => operatorHeaders(['A: b\r\nC: d'], env)).toThrow('one line');
});

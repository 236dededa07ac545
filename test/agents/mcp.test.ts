import { describe, expect, test } from 'vitest';
import { CHAT, GATED } from '../support/world.ts';
import { connectMcp, deadUrl, documentedServer, idIn, snippets, startAgentWorld } from './connect.ts';

const DRAFT = { platform: 'telegram', target: CHAT, body: 'hello' };
const [STDIO, HTTP] = snippets('agents.md', 'MCP');
const WAYS = { stdio: STDIO, HTTP };

describe.each(Object.keys(WAYS))('over %s', (way) => {
  test.each(['v1', 'v2', 'v2 at 2026-07-28'])(
    'the client %s sends, revises and learns the outcome',
    async (version) => {
      const world = await startAgentWorld();
      const client = await connectMcp(version, documentedServer(WAYS[way], world.connection));
      const { tools } = await client.listTools();
      expect(tools.map(({ name }) => name)).toEqual([
        'send_message',
        'wait_for_outcome',
        'revise_message',
        'amend_message',
        'cancel_draft',
        'list_outcomes',
        'held_drafts',
        'list_destinations',
      ]);
      expect(JSON.stringify(tools.map(({ inputSchema }) => inputSchema))).not.toMatch(/origin|personality/);

      const receipt = await client.say('send_message', { ...DRAFT, thread: null, subject: '' });
      expect(receipt).toEqual({ isError: false, text: expect.stringMatching(/^Queued for approval.*NOT sent/) });
      const id = idIn(receipt.text);
      expect((await client.say('wait_for_outcome', { id, seconds: 0 })).text).toContain('NOT sent');

      const asked = client.say('wait_for_outcome', { id });
      await world.person.decide({ id, decision: 'request-change', reason: 'warmer' });
      expect((await asked).text).toContain('warmer');
      expect((await client.say('revise_message', { id, revision: 1, body: 'hello, all' })).text).toContain(
        'revision 2',
      );
      await world.approve((await world.person.edit({ id, revision: 2, body: 'Hello, all.' })).item);
      expect((await client.say('wait_for_outcome', { id })).text).toMatch(
        /^Message sent.*\nLink: https:.*Hello, all\.$/s,
      );
      expect(world.telegram.posts.map(({ text }) => text)).toEqual(['Hello, all.']);
      expect((await client.say('held_drafts', { action: 'list' })).text).toMatch(`${id}  sent`);

      for (const claim of [{ origin: `telegram:${CHAT}` }, { personality: 'other' }, { body: ' ' }])
        expect((await client.say('send_message', { ...DRAFT, ...claim })).isError).toBe(true);
      expect((await client.say('held_drafts', { action: 'approve', id })).isError).toBe(true);
      await expect(client.say('decide', { id })).rejects.toThrow('Unknown tool');
      expect(await world.items()).toHaveLength(1);
    },
  );

  test("a host key acts as the personality that it is given, and reaches no other's drafts or trust", async () => {
    const ladder = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
    const world = await startAgentWorld({ files: ladder });
    const { id } = await world.approve(await world.draft('private'), { always: true });
    const [{ scope }] = (await world.person.trust({})).scopes;
    const server = documentedServer(WAYS[way], { url: world.url, key: await world.key('host') });
    const as = (name) =>
      connectMcp(
        'v2',
        server.url
          ? { ...server, url: `${server.url}?personality=${name}` }
          : { ...server, args: ['mcp', '--personality', name] },
      );
    const [other, writer] = await Promise.all([as('other'), as('writer')]);

    expect((await other.say('held_drafts', { action: 'list' })).text).toBe('You have no drafts.');
    expect((await other.say('held_drafts', { action: 'trust' })).text).toBe('No scope is trusted.');
    expect((await other.say('held_drafts', { action: 'show', id })).text).toBe(`No outbox item ${id}.`);
    expect((await other.say('revise_message', { id, revision: 1, body: 'x' })).text).toBe(`No outbox item ${id}.`);
    expect((await other.say('held_drafts', { action: 'revoke', scope })).isError).toBe(true);

    expect((await writer.say('held_drafts', { action: 'show', id })).text).toContain('private');
    expect((await writer.say('held_drafts', { action: 'trust' })).text).toBe(scope);
    await writer.say('held_drafts', { action: 'revoke', scope });
    expect((await writer.say('send_message', DRAFT)).text).toContain('Queued for approval');
  });
});

test.each(['any', ''])('with no outbox, and the key "%s", stdio lists its tools and sends nothing', async (key) => {
  const client = await connectMcp('v1', documentedServer(STDIO, { url: await deadUrl(), key }));
  expect((await client.listTools()).tools).toHaveLength(8);
  const { text, isError } = await client.say('send_message', DRAFT);
  expect([isError, text]).toEqual([true, expect.stringMatching(/^Gateway not active — .*nothing was queued or sent/i)]);
});

test('/mcp serves only an agent or a host, and no web page of another origin', async () => {
  const world = await startAgentWorld();
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'send_message', arguments: DRAFT } };
  async function statusOf(key, more = {}, query = '', body = JSON.stringify(call)) {
    const headers = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(key && { authorization: `Bearer ${key}` }),
      ...more,
    };
    return (await fetch(`${world.url}/mcp${query}`, { method: 'POST', headers, body })).status;
  }
  const { key } = world.connection;
  const refusals = await Promise.all([
    statusOf(undefined),
    statusOf('unknown'),
    statusOf(await world.key('admin')),
    statusOf(key, { origin: 'https://example.com' }),
    statusOf(key, { origin: 'null' }),
    statusOf(key, {}, '?personality=other'),
    statusOf(await world.key('host')),
    statusOf(key, { 'mcp-protocol-version': '1999-01-01' }),
    statusOf(key, {}, '', ''),
    statusOf(key, {}, '', 'null'),
  ]);
  expect(refusals).toEqual([401, 401, 403, 403, 403, 403, 400, 400, 400, 400]);
  expect(await world.items()).toEqual([]);
  expect(await statusOf(key, { origin: 'http://localhost:6274' })).toBe(200);
});

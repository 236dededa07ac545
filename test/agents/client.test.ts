import { describe, expect, test } from 'vitest';
import { createClient } from '../../surfaces/client/index.ts';
import { CHAT, eventually, UNGATED } from '../support/world.ts';
import { deadUrl, lossyNetwork, runModule, serve, snippets, startAgentWorld } from './connect.ts';

const DRAFT = { platform: 'telegram', target: CHAT, body: 'hello' };
const KEY = `ethos_a_${'0'.repeat(48)}`;
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('a lost reply', () => {
  test('is asked for again, and the post goes out once', async () => {
    const world = await startAgentWorld({ files: { 'personalities/writer/config.yaml': UNGATED } });
    await eventually(async () => expect((await world.agent.check(DRAFT)).action).toBe('direct'));
    const { url, paths } = await lossyNetwork(world.url, (_, number) => number < 3);
    const { message } = await createClient({ ...world.connection, url, retryMs: 20_000 }).propose(DRAFT);
    expect(message).toBe(`Message sent to telegram:${CHAT}\nLink: https://t.me/c/1234567890/1`);
    expect([paths.length, world.telegram.posts.length]).toEqual([3, 1]);
  });

  test('is never reported as not sent, even when the outbox is gone afterwards', async () => {
    const world = await startAgentWorld();
    const network = await lossyNetwork(world.url, () => network.close().then(() => true));
    const error = await failureOf(createClient({ ...world.connection, url: network.url, retryMs: 200 }).propose(DRAFT));
    expect(error).toMatchObject({ code: 'UNCERTAIN', message: expect.stringContaining('may have applied') });
    expect(await world.items()).toHaveLength(1);
  });

  test('stays in doubt when the key is revoked before the retry', async () => {
    const world = await startAgentWorld();
    const { url } = await lossyNetwork(
      world.url,
      (_, number) => number === 1 && world.person.revokeKey({ name: 'agent-1' }),
    );
    const error = await failureOf(createClient({ ...world.connection, url, retryMs: 300 }).propose(DRAFT));
    expect(error.code).toBe('UNCERTAIN');
  });

  test('to a preview is asked for again, since that changes nothing', async () => {
    const world = await startAgentWorld();
    const { url } = await lossyNetwork(world.url, (_, number) => number === 1);
    const approver = createClient({ url, key: await world.key('approver') });
    expect((await approver.previewDraft({ ...DRAFT, personality: 'writer' })).previews).toHaveLength(1);
  });

  test('is not asked for again when the operation takes no idempotency key', async () => {
    const world = await startAgentWorld();
    const { url, paths } = await lossyNetwork(world.url, () => true);
    const admin = createClient({ url, key: await world.key('admin') });
    expect((await failureOf(admin.createKey({ name: 'new', role: 'admin' }))).code).toBe('UNCERTAIN');
    expect(paths).toHaveLength(1);
  });
});

describe('where no outbox answers', () => {
  test('a refused connection says that nothing was queued or sent', async () => {
    const error = await failureOf(createClient({ url: await deadUrl(), key: KEY }).propose(DRAFT));
    expect(error.message).toMatch(
      /^Gateway not active — send_message requires gateway mode\. Nothing was queued or sent/,
    );
  });

  test('a TLS handshake that fails has sent nothing', async () => {
    const { url } = await serve(() => expect.unreachable());
    const client = createClient({ url: url.replace('http', 'https'), key: KEY });
    expect((await failureOf(client.propose(DRAFT))).code).toBe('GATEWAY_NOT_ACTIVE');
  });

  test('silence ends in doubt for a write, and in none for a read', async () => {
    const { url } = await serve(() => {});
    const client = createClient({ url, key: KEY, timeoutMs: 500, retryMs: 0 });
    const failures = await Promise.all([client.propose(DRAFT), client.list({})].map(failureOf));
    expect(failures.map(({ code }) => code)).toEqual(['UNCERTAIN', 'UNAVAILABLE']);
  });

  test.each([
    [200, '<html>Welcome</html>', 'UNCERTAIN'],
    [200, '{"ok":true}', 'UNCERTAIN'],
    [200, 'null', 'UNCERTAIN'],
    [204, '', 'UNCERTAIN'],
    [502, 'Bad Gateway', 'UNCERTAIN'],
    [500, '{"error":{"code":"NOT_FOUND","message":"x"}}', 'UNCERTAIN'],
    [404, '{"error":"no such route"}', 'GATEWAY_NOT_ACTIVE'],
    [401, `{"error":{"code":"UNAUTHENTICATED","message":"who is ${KEY}?"}}`, 'UNAUTHENTICATED'],
  ])("another server's %i %s is %s, and never shows the key", async (status, body, code) => {
    const { url } = await serve((_, reply) => reply.writeHead(status).end(body));
    const error = await failureOf(createClient({ url, key: KEY, retryMs: 0 }).propose(DRAFT));
    expect(error.code).toBe(code);
    expect(error.stack).not.toContain(KEY);
  });

  test('a redirect is not followed', async () => {
    const seen = [];
    const other = await serve((request, reply) => reply.end(`${seen.push(request.headers)}`));
    const { url } = await serve((_, reply) => reply.writeHead(307, { location: other.url }).end());
    expect((await failureOf(createClient({ url, key: KEY }).propose(DRAFT))).message).toContain('redirect');
    expect(seen).toEqual([]);
  });
});

describe('settings', () => {
  test.each([
    [{ url: 'localhost:3000' }, 'must start with http://'],
    [{ url: KEY }, 'must start with http://'],
    [{ url: `http://me:${KEY}@127.0.0.1` }, 'password'],
    [{ url: `http://127.0.0.1/?key=${KEY}` }, 'query'],
    [{ key: '' }, 'is not set'],
    [{ key: `"${KEY}"` }, 'quotes'],
    [{ key: `Bearer ${KEY}` }, 'spaces'],
  ])('%j is refused without being quoted', async (given, cause) => {
    const error = await failureOf((async () => createClient({ url: 'http://127.0.0.1', key: KEY, ...given }))());
    expect(error.message).toContain(cause);
    expect(error.message).not.toContain(KEY);
  });

  test('a URL and a key work as people paste them', async () => {
    const { connection } = await startAgentWorld();
    for (const end of ['/', '/api/v1', '/api/v1/', '/mcp', '\r\n']) {
      const client = createClient({ url: connection.url + end, key: `${connection.key}\r\n` });
      expect((await client.whoami({})).role).toBe('agent');
    }
  });

  test('an idempotency key of any characters works, and bad input is refused for what it is', async () => {
    const world = await startAgentWorld();
    const client = createClient(world.connection);
    await client.propose({ ...DRAFT, idempotencyKey: 'déjà vu ✓' });
    const refusals = [
      client.propose({ ...DRAFT, body: 'other', idempotencyKey: 'déjà vu ✓' }),
      client.propose({ ...DRAFT, body: 'x'.repeat(2 ** 21) }),
      client.show({ id: '..' }),
      client.show({ id: 'a/../../keys' }),
    ];
    const codes = (await Promise.all(refusals.map(failureOf))).map(({ code }) => code);
    expect(codes).toEqual(['CONFLICT', 'TOO_LARGE', 'INVALID_INPUT', 'NOT_FOUND']);
  });
});

test('a wait outlasts a lost connection, and ends when its signal aborts', async () => {
  const world = await startAgentWorld();
  const network = await lossyNetwork(world.url, (_, number) => number === 1);
  const client = createClient({ ...world.connection, url: network.url, retryMs: 0 });
  const item = await world.approved();
  expect((await client.waitFor(item.id)).item.state).toBe('sent');

  const stop = new AbortController();
  const waiting = failureOf(client.waitFor((await world.draft('another')).id, { signal: stop.signal }));
  stop.abort();
  expect((await waiting).name).toBe('AbortError');
});

test('the documented program revises its draft when a person asks for a change', async () => {
  const world = await startAgentWorld();
  const printed = runModule(snippets('agents.md', 'TypeScript')[0], world.access);
  const { id } = await world.waiting();
  await world.person.decide({ id, decision: 'request-change', reason: 'Say 2.0' });
  await world.approve(await world.until({ id }, { revision: 2 }));
  expect(await printed).toBe(`Say 2.0\nMessage sent to telegram:${CHAT}\nLink: https://t.me/c/1234567890/1\n`);
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['Version 2.0 is out.']);
});

test('with a URL and a key, the CLI sends and decides without Redis', async () => {
  const world = await startAgentWorld();
  const noStore = { REDIS_URL: (await deadUrl()).replace('http', 'redis') };
  const ethos = (key, ...args) =>
    world.ethos([...args, '--json'], { env: { ...noStore, ...world.access, ETHOS_KEY: key } });
  const { id } = (await ethos(world.connection.key, 'send', `telegram:${CHAT}`, 'hello')).json.item;
  const approve = ['outbox', 'approve', id, '--revision', '1'];
  expect((await ethos(world.connection.key, ...approve)).json.error.code).toBe('FORBIDDEN');
  expect((await ethos(await world.key('approver'), ...approve)).code).toBe(0);
  expect(await world.until({ id }, 'sent')).toMatchObject({ approvedBy: 'key:approver-2' });
});

test("a model's tools ask once whose key they hold, and end a person's reason with one full stop", async () => {
  const world = await startAgentWorld();
  const { url, paths } = await lossyNetwork(world.url, () => false);
  const { held_drafts } = await createClient({ ...world.connection, url }).tools();
  for (const reason of ['Say when', 'Say when.']) {
    const { id } = await world.draft(reason.replace('.', ' again'));
    await world.person.decide({ id, decision: 'request-change', reason });
    expect(await held_drafts.execute({ action: 'show', id })).toContain(': Say when. Revise');
  }
  expect(paths.filter((path) => path.includes('whoami'))).toHaveLength(1);
});

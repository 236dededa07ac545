import { expect, test } from 'vitest';
import { ROUTES } from '../../shared/api/routes.ts';
import { SCHEMAS } from '../../shared/api/schemas.ts';
import { CHAT, startWorld } from '../support/world.ts';

const hello = { platform: 'telegram', target: CHAT, body: 'hello' };

function caller(world, key) {
  return async (path, body, headers) => {
    const response = await fetch(`${world.url}${path.startsWith('/') ? '' : '/api/v1/'}${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { ...(key && { authorization: `Bearer ${key}` }), 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };
}

async function serving(options) {
  const world = await startWorld(options);
  const as = async (...role) => caller(world, await world.key(...role));
  return { world, as, agent: await as('agent', 'writer'), approver: await as('approver') };
}

test('a draft goes from proposal to post, and each answer has exactly the declared shape', async () => {
  const { world, agent, approver } = await serving();
  const declared = (operation, { status, body }) => {
    expect({ status, body }).toEqual({ status: 200, body: SCHEMAS[operation].output.parse(body) });
    return body;
  };
  const { id } = declared('propose', await agent('messages', { ...hello, thread: null, expiresInSeconds: 600 })).item;
  const waiting = agent(`approvals/${id}?wait=30&until=settled`);
  expect(declared('list', await approver('approvals?state=&cursor=')).items).toMatchObject([{ id }]);
  declared('edit', await approver(`approvals/${id}/edit`, { revision: 1, body: 'edited' }));

  const stale = await approver(`approvals/${id}/decide`, { decision: 'approve' });
  expect(stale).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining('changed since you viewed it') } },
  });
  expect(
    declared('decide', await approver(`approvals/${id}/decide`, { decision: 'approve', revision: 2 })).item.approvedBy,
  ).toBe('key:approver-2');
  expect(declared('show', await waiting)).toMatchObject({
    item: { state: 'sent' },
    revision: { text: 'edited' },
    attempts: [{ outcome: 'sent' }],
  });
  expect(world.telegram.posts).toMatchObject([{ text: 'edited' }]);

  declared('history', await approver(`approvals/${id}/history`));
  for (const operation of ['audit', 'status', 'activity', 'trust', 'gates', 'whoami'])
    declared(operation, await approver(operation));
  const { hours, outcomes } = (await approver('activity')).body;
  expect([hours.reduce((sum, hour) => sum + hour.sent, 0), outcomes]).toEqual([
    1,
    [{ botKey: 'tg', outcome: 'sent', count: 1 }],
  ]);
});

test('every route refuses a missing key, and the roles that it is not for', async () => {
  const { world, as, agent, approver } = await serving({ roles: ['api'] });
  const callers = { agent, approver, host: await as('host'), admin: await as('admin') };
  const open = {
    agent:
      'upload download destinations amend propose check proposeToolCall registerTools revise cancel events claim result list show trust revokeTrust whoami',
    approver:
      'upload download destinations amend list show history deciders previewDraft decide decideSeveral editSeveral compose rejectAll pause resume incident events edit preview revoke retry resolve audit auditChain status activity trust revokeTrust gates rules whoami',
  };
  open.host = open.agent;
  open.admin = `${open.approver} pause resume setGate addRule previewRule removeRule keys createKey revokeKey intakes createIntake revokeIntake people setPerson removePerson`;

  for (const [operation, { method, path }] of Object.entries(ROUTES)) {
    const call = (who) =>
      who(path.slice(1).replace(':id', 'obx_0000000000000000'), method === 'POST' ? { bogus: 1 } : undefined);
    expect((await call(caller(world))).status).toBe(401);
    for (const [role, who] of Object.entries(callers)) {
      expect([operation, role, (await call(who)).status === 403]).toEqual([
        operation,
        role,
        !open[role].split(' ').includes(operation),
      ]);
    }
  }
});

test("another personality's item is a 404, to an agent and to a limited approver", async () => {
  const { world, as } = await serving({ roles: ['api'] });
  const { id } = await world.draft();
  expect((await (await as('agent', 'other'))(`approvals/${id}`)).status).toBe(404);
  expect((await (await as('approver', 'other'))(`approvals/${id}/decide`, { decision: 'approve' })).status).toBe(404);
});

test('the longest personality id can have a key of the same name', async () => {
  const world = await startWorld({ roles: ['api'] });
  const name = 'a'.repeat(128);
  const { key } = await world.person.createKey({ name, role: 'agent', personalities: [name] });
  expect((await caller(world, key)('tool-calls', { tool: 't' })).body.item.personalityId).toBe(name);
});

test('a key is stored hashed, and revoking it works at once on another host', async () => {
  const world = await startWorld({ roles: ['api'] });
  const key = await world.key('approver');
  const elsewhere = caller(await world.addHost({ roles: ['api'] }), key);
  expect(JSON.stringify(await world.store.read((redis) => redis.hgetall(world.store.key('keys'))))).not.toContain(
    key.slice(-20),
  );
  expect((await elsewhere('whoami')).status).toBe(200);
  expect(
    (
      await caller(
        world,
        key.replace(/.$/, (last) => (last === '0' ? '1' : '0')),
      )('whoami')
    ).status,
  ).toBe(401);
  await world.person.revokeKey({ name: 'approver-1' });
  expect((await elsewhere('whoami')).status).toBe(401);
});

test.each([
  ['cut JSON', '{"body":"confidential', 400, 'not valid JSON'],
  ['bad UTF-8', Buffer.from([0x22, 0xe9, 0x22]), 400, 'not valid UTF-8'],
  ['an array', '[]', 400, 'JSON object'],
  ['a missing field', { platform: 'telegram', body: 'x' }, 400, 'target'],
  ['a list for a target', { ...hello, target: [CHAT] }, 400, 'target'],
  ['a stated decider', { ...hello, approvedBy: 'ops' }, 400, 'approvedBy'],
  ['text past 64 KiB', { ...hello, body: 'a'.repeat(65_537) }, 413, '64 KiB'],
  ['a request past 1 MiB', { ...hello, body: 'a'.repeat(1_048_577) }, 413, '1 MiB'],
  ['an origin from an agent', { ...hello, origin: `telegram:${CHAT}` }, 403, 'host key'],
])('%s gets an error that names the cause, and stores nothing', async (_name, body, status, message) => {
  const { world, agent } = await serving({ roles: ['api'] });
  expect(await agent('messages', body)).toEqual({
    status,
    body: { error: { code: expect.any(String), message: expect.stringContaining(message) } },
  });
  expect((await world.person.list({ state: 'all' })).items).toEqual([]);
});

test('a path that cannot be routed is refused in the same error format', async () => {
  const { agent } = await serving({ roles: ['api'] });
  for (const id of ['%zz', 'a'.repeat(1000)]) {
    expect(await agent(`approvals/${id}`)).toEqual({
      status: 400,
      body: { error: { code: 'INVALID_INPUT', message: expect.stringContaining('path') } },
    });
  }
});

test('limits on pages, waits and tool arguments are refused, not clamped', async () => {
  const { agent } = await serving({ roles: ['api'] });
  const deep = `${'['.repeat(200_000)}${']'.repeat(200_000)}`;
  expect((await agent('approvals?limit=201')).status).toBe(400);
  expect((await agent('approvals/obx_0000000000000000?wait=56')).status).toBe(400);
  expect((await agent('tool-calls', `{"tool":"t","arguments":${deep}}`)).body.error.message).toContain('32');
  expect((await agent('tool-calls', { tool: 't', arguments: 'a'.repeat(262_145) })).status).toBe(413);
});

test('tool arguments are data, whatever their keys', async () => {
  const { agent } = await serving({ roles: ['api'] });
  const { id } = (await agent('tool-calls', '{"tool":"t","arguments":{"__proto__":{"a":null}}}')).body.item;
  expect((await agent(`approvals/${id}`)).body.revision.text).toBe('{"__proto__":{"a":null}}');
});

test('the Idempotency-Key header names a request', async () => {
  const { agent } = await serving({ roles: ['api'] });
  const send = (body) => agent('messages', { ...hello, body }, { 'idempotency-key': 'k' });
  expect([(await send('one')).status, (await send('one')).status, (await send('two')).status]).toEqual([200, 200, 409]);
});

test('no GET or HEAD decides, and a query does not stand in for a body', async () => {
  const { world, as, approver } = await serving({ roles: ['api'] });
  const item = await world.draft();
  expect((await approver(`approvals/${item.id}/decide?decision=approve`)).status).toBe(404);
  expect(
    (await fetch(`${world.url}/api/v1/approvals/${item.id}/decide?decision=approve`, { method: 'HEAD' })).status,
  ).toBe(404);
  expect((await (await as('admin'))('pause?bot=tg', {})).status).toBe(400);
  expect(await world.item(item)).toEqual(item);
});

test('a held reply is answered when the server stops', async () => {
  const { world, agent } = await serving({ roles: ['api'] });
  const { id } = await world.draft();
  const held = agent(`approvals/${id}?wait=55`);
  await agent(`approvals/${id}?wait=0.2`);
  await world.gateway.stop();
  expect((await held).body.item.state).toBe('awaiting_approval');
});

test('a host with a broken config is alive and not ready', async () => {
  const world = await startWorld({ roles: ['api'] });
  const probe = async () =>
    Promise.all(['/healthz', '/readyz'].map(async (path) => (await caller(world)(path)).status));
  expect(await probe()).toEqual([200, 200]);
  await world.write('messaging.json', '{');
  expect(await probe()).toEqual([200, 503]);
});

test('the OpenAPI document has every operation, and every reference in it resolves', async () => {
  const world = await startWorld({ roles: ['api'] });
  const { body: document } = await caller(world)('/openapi.json');
  const operations = Object.values(document.paths).flatMap((path) => Object.values(path));
  expect(operations.map(({ operationId }) => operationId).sort()).toEqual(Object.keys(ROUTES).sort());
  expect(document.paths['/api/v1/messages'].post.requestBody.content['application/json'].schema.required).toEqual([
    'body',
  ]);
  const { sendAt } = document.paths['/api/v1/messages'].post.requestBody.content['application/json'].schema.properties;
  const since = document.paths['/api/v1/approvals'].get.parameters.find(({ name }) => name === 'since').schema;
  expect([sendAt.type, since.type]).toEqual([
    ['string', 'number', 'null'],
    ['string', 'number'],
  ]);
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g)].map(([, reference]) => reference);
  expect(references).toContain('#/components/schemas/Item');
  expect(
    references.filter((reference) => !document.components.schemas[reference.replace('#/components/schemas/', '')]),
  ).toEqual([]);
});

// Driven by the routes table and the schemas, so a new route or role is covered without a change here.
import { expect, test } from 'vitest';
import { API_PREFIX, ROUTES } from '../../shared/api/routes.ts';
import { SCHEMAS } from '../../shared/api/schemas.ts';
import { ITEM_ROLES } from '../../shared/principal.ts';
import { EVENTS_PATH, SESSION_PATH } from '../../surfaces/web/server-paths.ts';
import { bot, eventually, GATED, startWorld } from '../support/world.ts';
import { openEvents } from './session-client.ts';

const OTHER_ROUTES = [
  { method: 'GET', path: '/metrics', roles: ['admin', 'monitor'] },
  { method: 'GET', path: '/admin/queues', roles: ['admin'] },
  { method: 'GET', path: '/admin/queues/api/queues', roles: ['admin'] },
  { method: 'GET', path: EVENTS_PATH, roles: ['approver', 'admin'] },
  { method: 'GET', path: SESSION_PATH, roles: ITEM_ROLES },
  { method: 'POST', path: '/mcp', roles: ['agent', 'host'] },
];
const ALL_ROUTES = [
  ...Object.entries(ROUTES).map(([operation, route]) => ({
    ...route,
    path: API_PREFIX + route.path,
    shape: SCHEMAS[operation].input.shape,
  })),
  ...OTHER_ROUTES,
];
/** An admin's key cannot be limited to a personality. */
const LIMITED_ROLES = ITEM_ROLES.filter((role) => role !== 'admin');

/** Every name and text of the other personality holds "rival", and so does its chat as digits. */
const RIVAL_CHAT = '-1009990009990';
const SECRET = /rival[\w-]*|9990009990/gi;

async function request(world, key, { method, path }, { id = 'obx_0000000000000000', ...fields } = {}) {
  const query = method === 'GET' ? `?${new URLSearchParams(fields)}` : '';
  const response = await fetch(world.url + path.replace(':id', id) + query, {
    method,
    headers: { ...(key && { authorization: `Bearer ${key}` }), 'content-type': 'application/json' },
    body: method === 'GET' ? undefined : JSON.stringify(fields),
  });
  if (path !== EVENTS_PATH || !response.ok) return { status: response.status, text: await response.text() };
  await response.body.cancel();
  return { status: response.status, text: '' };
}

async function startWithRival() {
  const world = await startWorld({
    roles: ['api', 'publisher'],
    settings: ({ telegram }) =>
      bot('telegram.bots.1', 'rival-bot', 'rival', { token: '777:other', apiRoot: telegram.url }),
    files: {
      'messaging.json': `{"writer":["telegram:-1001"],"rival":["telegram:${RIVAL_CHAT}"]}`,
      'personalities/rival/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n`,
    },
  });
  const keys = {};
  for (const role of LIMITED_ROLES) keys[role] = await world.key(role, 'writer');
  return { world, keys, admin: await world.key('admin') };
}

/** Gives the rival a post, a waiting draft, a tool call, trust, a gate, pauses and a broken file. */
async function rivalActs(world) {
  const rival = world.as({ name: 'key:rival-key', role: 'agent', personalities: ['rival'] });
  const draft = async (body) => (await rival.propose({ platform: 'telegram', target: RIVAL_CHAT, body })).item;
  const [sent, waiting] = [await draft('rival-post'), await draft('rival-draft')];
  await world.until(await world.approve(sent, { always: true }), 'sent');
  const { item: call } = await rival.proposeToolCall({ tool: 'rival-tool', arguments: { a: 'rival-argument' } });
  await world.person.setGate({ personality: 'rival', tool: 'rival-open-tool', gated: false });
  for (const scope of [{ personality: 'rival' }, { bot: 'rival-bot' }, { target: `telegram:${RIVAL_CHAT}` }])
    await world.person.pause({ ...scope, reason: 'rival-reason' });
  await world.write('personalities/rival/config.yaml', 'outbound_policy.rival-typo: true\n');
  await eventually(async () => expect(JSON.stringify(await world.person.status({}))).toContain('rival-typo'));
  return [sent.id, waiting.id, call.id];
}

test('every route refuses a missing key, and exactly the roles that it is not for', async () => {
  const { world, keys, admin } = await startWithRival();
  const monitor = await world.key('monitor');
  expect(ALL_ROUTES.filter(({ roles }) => roles.includes('monitor')).map(({ path }) => path)).toEqual([
    '/api/v1/status',
    '/api/v1/whoami',
    '/metrics',
  ]);
  for (const route of ALL_ROUTES) {
    expect([route.path, (await request(world, undefined, route)).status]).toEqual([route.path, 401]);
    for (const [role, key] of Object.entries({ ...keys, admin, monitor })) {
      // The unknown field keeps an allowed request from changing anything.
      const { status, text } = await request(world, key, route, { bogus: 1 });
      const refused = status === 403 && /needs a key with the role/.test(text);
      expect([route.path, role, refused]).toEqual([route.path, role, !route.roles.includes(role)]);
    }
  }
});

test('what a limited key reads is the same, counts included, whatever another personality does', async () => {
  const { world, keys, admin } = await startWithRival();
  const comparable = (text) => text.replace(/"(now|seenAt|startsAt)":\d+/g, '');
  async function readAll(key) {
    const answers = {};
    for (const route of ALL_ROUTES.filter(({ method }) => method === 'GET')) {
      const { text } = await request(world, key, route, route.shape?.state ? { state: 'all' } : {});
      answers[route.path] = comparable(text);
    }
    return answers;
  }
  const readAsEach = () => Promise.all(Object.values(keys).map(readAll));
  const stream = await openEvents(world, { authorization: `Bearer ${keys.approver}` });
  const before = await readAsEach();
  await rivalActs(world);

  expect(await readAsEach()).toEqual(before);
  expect(JSON.stringify(before).match(SECRET)).toBeNull();
  const heartbeats = stream.count('heartbeat');
  await eventually(() => expect(stream.count('heartbeat')).toBeGreaterThan(heartbeats + 1));
  expect(stream.count('change')).toBe(0);
  expect(JSON.stringify(await readAll(admin)).match(SECRET)).toEqual(
    expect.arrayContaining(['rival-bot', 'rival-reason', 'rival-typo', 'rival-tool', '9990009990']),
  );
});

test("a limited key that names another personality's things learns nothing and changes nothing", async () => {
  const { world, keys } = await startWithRival();
  const ids = await rivalActs(world);
  const [{ scope }] = (await world.person.trust({})).scopes;
  const lastRow = async () =>
    (await world.person.audit({ limit: 200 })).rows.find((row) => row.personalityId === 'rival');
  const before = await lastRow();
  const required = {
    platform: 'telegram',
    target: RIVAL_CHAT,
    body: 'x',
    tool: 'x',
    decision: 'reject',
    outcome: 'abandon',
    reason: 'x',
  };
  const naming = [
    ...ids.map((id) => ({ id })),
    ...[{ personality: 'rival' }, { bot: 'rival-bot' }, { target: `telegram:${RIVAL_CHAT}` }, { scope }],
  ];

  for (const route of ALL_ROUTES.filter(({ shape }) => shape)) {
    const needed = Object.entries(required).filter(([field]) => route.shape[field]?.isOptional() === false);
    for (const named of naming.filter((fields) => Object.keys(fields)[0] in route.shape)) {
      for (const [role, key] of Object.entries(keys)) {
        const fields = { ...Object.fromEntries(needed), ...(route.shape.state && { state: 'all' }), ...named };
        const { status, text } = await request(world, key, route, fields);
        const told = JSON.stringify(fields).match(SECRET) ?? [];
        const learnt = (text.match(SECRET) ?? []).filter((secret) => !told.includes(secret));
        expect([route.path, role, named, learnt]).toEqual([route.path, role, named, []]);
        if (named.id)
          expect([route.path, role, status]).toEqual([route.path, role, route.roles.includes(role) ? 404 : 403]);
      }
    }
  }
  expect(await lastRow()).toEqual(before);
  expect((await world.person.trust({})).scopes).toHaveLength(1);
});

import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../shared/limits.ts';
import { startWorld } from '../support/world.ts';
import { ask, signIn, whoami } from './session-client.ts';

const PUBLISHED = 'https://outbox.example.com';
const startApi = (options) => startWorld({ roles: ['api'], ...options });
const codeOf = (link) => new URL(link).hash.slice(1);

async function newCode(world, key) {
  return (await ask(world, 'POST', '/session/codes', { authorization: `Bearer ${key}` })).json.code;
}

test('a session works on every host, and dies with its key even if the name is used again', async () => {
  const world = await startApi();
  const other = await world.addHost({ roles: ['api'] });
  const key = await world.key('approver', 'writer');
  const { cookie, setCookie } = await signIn(world, { key: ` ${key}\n` });
  expect(setCookie).toMatch(/; Path=\/; .*HttpOnly; SameSite=Strict$/);
  expect(setCookie).not.toContain(key);
  expect((await whoami(other, `theme=dark; ${cookie}; a=b`)).json).toEqual({
    name: 'key:approver-1',
    role: 'approver',
    personalities: ['writer'],
  });

  await world.person.revokeKey({ name: 'approver-1' });
  await world.person.createKey({ name: 'approver-1', role: 'admin' });
  expect((await whoami(other, cookie)).status).toBe(401);
});

test('a session ends on sign-out, on a new sign-in, and after seven days', async () => {
  const world = await startApi();
  const key = await world.key('admin');
  const [out, replaced, kept] = await Promise.all([1, 2, 3].map(async () => (await signIn(world, { key })).cookie));
  expect((await ask(world, 'DELETE', '/session', { cookie: out })).setCookie).toContain('Max-Age=0');
  await signIn(world, { key }, { cookie: replaced });
  const statuses = () => Promise.all([out, replaced, kept].map(async (one) => (await whoami(world, one)).status));
  expect(await statuses()).toEqual([401, 401, 200]);
  world.shift(7 * DAY);
  expect(await statuses()).toEqual([401, 401, 401]);
});

test('agent and host keys get neither a session nor a link', async () => {
  const world = await startApi();
  for (const key of [await world.key('agent', 'writer'), await world.key('host')]) {
    expect(await signIn(world, { key })).toMatchObject({ status: 403, cookie: undefined });
    expect((await ask(world, 'POST', '/session/codes', { authorization: `Bearer ${key}` })).status).toBe(403);
  }
  expect((await signIn(world, { key: 'nonsense' })).status).toBe(401);
  expect((await signIn(world, { operator: { name: 'me', role: 'admin' } })).status).toBe(400);
});

test('a code signs in once, not by GET, not after ten minutes, and not as a cookie', async () => {
  const world = await startApi();
  const key = await world.key('approver');
  const code = await newCode(world, key);
  for (const path of [`/login?code=${code}`, `/session?code=${code}`]) await ask(world, 'GET', path);
  const tries = await Promise.all([1, 2, 3, 4].map(() => signIn(world, { code })));
  expect(tries.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401]);

  const { cookie } = tries.find(({ status }) => status === 200);
  expect((await ask(world, 'POST', '/session/codes', { cookie })).status).toBe(401);
  const late = await newCode(world, key);
  expect((await whoami(world, cookie.replace(/=.*/, `=${late}`))).status).toBe(401);
  world.shift(10 * MINUTE);
  expect((await signIn(world, { code: late })).json.error.message).toContain('ethos login');
});

test('the store holds no code and no token', async () => {
  const world = await startApi();
  const key = await world.key('admin');
  const secrets = [key, await newCode(world, key), (await signIn(world, { key })).cookie.split('=')[1]];
  const stored = await world.store.read(async (redis) => {
    const names = (await redis.keys(world.store.key('*'))).filter((name) => /:(login|session):/.test(name));
    return [...names, ...(await redis.mget(names))].join();
  });
  expect(stored).toMatch(/login:.*session:|session:.*login:/);
  for (const secret of secrets) expect(stored).not.toContain(secret);
});

test("a cookie changes nothing from another site's page", async () => {
  const world = await startApi();
  const key = await world.key('admin');
  const { cookie } = await signIn(world, { key });
  const item = await world.draft();
  const approve = (origin) =>
    ask(world, 'POST', `/api/v1/approvals/${item.id}/decide`, { cookie, origin, body: { decision: 'approve' } });

  for (const origin of ['https://other.example.com', 'http://127.0.0.1:1', 'null', undefined]) {
    expect((await approve(origin)).status).toBe(403);
    expect((await signIn(world, { key }, { origin })).status).toBe(403);
    expect((await ask(world, 'DELETE', '/session', { cookie, origin })).status).toBe(403);
  }
  expect((await world.item(item)).state).toBe('awaiting_approval');
  expect((await approve(world.url)).status).toBe(200);
});

test('a cookie counts only under a known host name, and a Bearer key under any', async () => {
  const world = await startApi();
  const key = await world.key('admin');
  const { cookie } = await signIn(world, { key });
  for (const host of ['localhost:8080', '[::1]:3000', '192.0.2.7'])
    expect((await whoami(world, cookie, { host })).status).toBe(200);

  const foreign = { host: 'other.example.com', origin: 'http://other.example.com' };
  expect((await whoami(world, cookie, foreign)).json.error.message).toContain('web.url');
  expect((await signIn(world, { key }, foreign)).status).toBe(403);
  const byKey = { ...foreign, cookie, authorization: `Bearer ${key}`, body: {} };
  expect((await ask(world, 'POST', '/api/v1/pause', byKey)).status).toBe(200);
});

test.each([
  ['passes Host on', { host: 'outbox.example.com' }],
  ['sets X-Forwarded-Host', { host: 'gateway:3000', 'x-forwarded-host': 'outbox.example.com' }],
  ['adds a password of its own', { host: '10.0.0.5:3000', authorization: 'Basic b3BzOnB3' }],
])('the pane works behind a load balancer that %s', async (_, proxied) => {
  const world = await startApi({ settings: { 'web.url': PUBLISHED } });
  const { cookie, setCookie } = await signIn(
    world,
    { key: await world.key('admin') },
    { ...proxied, origin: PUBLISHED },
  );
  expect(setCookie).toContain('; Secure');
  const pause = (origin) => ask(world, 'POST', '/api/v1/pause', { ...proxied, cookie, origin, body: {} });
  expect((await pause('http://outbox.example.com')).status).toBe(403);
  expect((await pause(PUBLISHED)).status).toBe(200);
});

test('ethos login signs in as the OS user, until ethos logout', async () => {
  const world = await startApi();
  const { stdout } = await world.ethos(['login']);
  expect(stdout.replace(world.url, '')).toMatch(/^\/login#[\w-]{43}\n$/);
  const { cookie } = await signIn(world, { code: codeOf(stdout) });
  expect((await whoami(world, cookie)).json).toEqual({ name: expect.stringMatching(/^cli:/), role: 'admin' });

  const { json } = await world.ethos(['login', '--url', 'http://localhost:8080/', '--json']);
  expect(json.url).toMatch(/^http:\/\/localhost:8080\/login#/);
  expect((await world.ethos(['logout'])).code).toBe(0);
  expect((await whoami(world, cookie)).status).toBe(401);
  expect((await signIn(world, { code: codeOf(json.url) })).status).toBe(401);
});

test('with ETHOS_URL and ETHOS_KEY, ethos login signs in as that key, at web.url', async () => {
  const world = await startApi({ settings: { 'web.url': PUBLISHED } });
  const login = (key) =>
    world.ethos(['login', '--json'], { env: { ETHOS_URL: world.url, ETHOS_KEY: key, REDIS_URL: 'not a url' } });
  const { json } = await login(await world.key('approver'));
  expect(json.url.split('#')[0]).toBe(`${PUBLISHED}/login`);
  const { cookie } = await signIn(world, { code: codeOf(json.url) });
  expect((await whoami(world, cookie)).json.name).toBe('key:approver-1');
  expect((await login(await world.key('agent', 'writer'))).json.error.code).toBe('FORBIDDEN');
});

test('run from source, the gateway says how to build the pane', async () => {
  expect((await ask(await startApi(), 'GET', '/')).json.error.message).toContain('npm run build');
});

import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { API_PREFIX, ROUTES } from '../../shared/api/routes.ts';
import { DAY, HOUR, LIMITS } from '../../shared/limits.ts';
import { LOGIN_CODES_PATH, SESSION_PATH } from '../../surfaces/web/server-paths.ts';
import { holdTimers } from '../support/held-timers.ts';
import { CHAT, eventually, startWorld } from '../support/world.ts';

const WEBHOOK = '/webhooks/whatsapp/any';

/** Sends a POST's headers and the first byte of its body. */
function startUpload(world, path, bytes, headers = {}) {
  const { host, port } = new URL(world.url);
  const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  const all = { host, origin: world.url, 'content-type': 'application/json', 'content-length': bytes, ...headers };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`POST ${path} HTTP/1.1\r\n${lines.join('')}\r\n{`);
  const status = new Promise((resolve) => socket.once('data', (reply) => resolve(Number(String(reply).split(' ')[1]))));
  return { socket, status };
}

test('a caller with no key, a wrong key or the wrong role is refused before the body arrives', async () => {
  const world = await startWorld({ roles: ['api'] });
  const statusOf = (path, headers) => startUpload(world, path, LIMITS.requestBytes, headers).status;
  const posts = Object.values(ROUTES).filter(({ method }) => method === 'POST');
  for (const path of [...posts.map((route) => API_PREFIX + route.path), '/mcp', LOGIN_CODES_PATH]) {
    expect([path, await statusOf(path), await statusOf(path, { authorization: 'Bearer no' })]).toEqual([
      path,
      401,
      401,
    ]);
  }
  const authorization = `Bearer ${await world.key('approver')}`;
  expect(await statusOf('/api/v1/messages', { authorization })).toBe(403);
  expect(await statusOf('/mcp', { authorization })).toBe(403);
  expect(await startUpload(world, '/no-such-route', 100).status).toBe(404);
});

test.each([SESSION_PATH, WEBHOOK])('%s, which needs no key, takes only a small body', async (path) => {
  const world = await startWorld({ roles: ['api'] });
  expect(await startUpload(world, path, LIMITS.anonymousRequestBytes + 1).status).toBe(413);
});

test('a stalled upload is cut off unless it has a key, and that key is checked again at its end', async () => {
  const world = await startWorld({ roles: ['api'], windows: { anonymousUploadMs: HOUR, uploadSilenceMs: DAY } });
  const [short, extended] = [holdTimers(HOUR), holdTimers(DAY)];
  const body = JSON.stringify({ platform: 'telegram', target: CHAT, body: 'hello' });
  const withKey = (key) => startUpload(world, '/api/v1/messages', body.length, { authorization: `Bearer ${key}` });
  const keys = [await world.key('agent', 'writer'), await world.key('agent', 'writer')];
  const [kept, revoked] = keys.map(withKey);
  await eventually(() => expect(extended.count()).toBe(2));
  const anonymous = [SESSION_PATH, WEBHOOK, '/api/v1/messages', '/%zz'].map((path) => startUpload(world, path, 100));
  await eventually(() => {
    short.runOut();
    expect(anonymous.filter(({ socket }) => !socket.destroyed)).toHaveLength(0);
  });

  await world.person.revokeKey({ name: 'agent-2' });
  for (const { socket } of [kept, revoked]) socket.write(body.slice(1));
  expect([await kept.status, await revoked.status]).toEqual([200, 401]);
});

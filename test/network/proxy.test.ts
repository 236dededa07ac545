// Every outgoing client, through a real proxy.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startTokenEndpoint } from '../../infra/stand-ins/oauth.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { APPROVE, startChats } from '../cards/chats.ts';
import { REPORT } from '../platforms/content-contract.ts';
import { adapterFor, never, rig } from '../platforms/rig.ts';
import { reviewerWith } from '../reviewer/reviewer-setup.ts';
import { withTls } from '../support/tls.ts';
import { CHAT, startWorld } from '../support/world.ts';
import { startProxy } from './proxy-server.ts';

const REFUSED = /the proxy http:\/\/127.0.0.1:\d+ \(HTTP_PROXY\) refused the tunnel with HTTP 407. Check the user/;
const DRAFT = { platform: 'telegram', target: CHAT, body: 'hello' };

describe.each(['telegram', 'slack', 'discord', 'whatsapp'])('%s', (platform) => {
  test('posts go through the proxy, on kept-alive tunnels', async () => {
    const proxy = await startProxy();
    const { standIn, send } = await rig(platform);
    for (let part = 1; part <= 5; part++) expect((await send({ part })).kind).toBe('sent');
    expect(proxy.tunnelsTo(standIn.url)).toBeOneOf([1, 2]);
  });

  test('a file is uploaded through the proxy', async () => {
    const proxy = await startProxy();
    const { standIn, deliver } = await rig(platform);
    expect((await deliver({ files: [REPORT] })).kind).toBe('sent');
    expect(standIn.posts).toMatchObject([{ files: [{ sha256: REPORT.sha256 }] }]);
    expect(proxy.tunnelsTo(standIn.url)).toBeGreaterThan(0);
  });

  test('NO_PROXY goes round the proxy, and so does loopback by default', async () => {
    const proxy = await startProxy();
    const { standIn, send } = await rig(platform);
    for (const list of ['<-loopback>,127.0.0.0/8', '']) {
      vi.stubEnv('NO_PROXY', list);
      expect((await send()).kind).toBe('sent');
    }
    expect(proxy.tunnelsTo(standIn.url)).toBe(0);
  });

  test('no tunnel is a proven not sent, and the password is not shown', async () => {
    const proxy = await startProxy();
    const { standIn, send } = await rig(platform);
    const outcomes = [];
    await standIn.stopListening();
    outcomes.push(await send());
    await standIn.resumeListening();
    proxy.useWrongPassword();
    outcomes.push(await send());
    await proxy.stopListening();
    outcomes.push(await send());
    vi.stubEnv('HTTP_PROXY', 'http://ops:pr0xy/@127.0.0.1');
    outcomes.push(await send());
    expect(outcomes).toEqual(
      [/refused the tunnel with HTTP 500/, REFUSED, /through the proxy.*ECONNREFUSED/, /HTTP_PROXY must be/].map(
        (cause) => ({ kind: 'not_sent', cause: expect.stringMatching(cause) }),
      ),
    );
    expect(JSON.stringify(outcomes)).not.toContain('pr0xy');
    expect(standIn.requests).toEqual([]);
  });

  test.each(['reset', 'redirect', 'silence'])('%s inside a tunnel is unknown, and is not repeated', async (kind) => {
    await startProxy();
    const { standIn, send } = await rig(platform);
    const deadline = new AbortController();
    standIn.failNext({ kind, stored: true });
    if (kind === 'silence') standIn.onPost(() => deadline.abort());
    expect((await send({}, deadline.signal)).kind).toBe('unknown');
    expect(standIn.requests).toHaveLength(1);
  });
});

test("a click comes over Slack's WebSocket through the proxy", async () => {
  const proxy = await startProxy('http_proxy');
  const { world, chat } = await startChats('slack', { roles: ['cards'] });
  const item = await chat.draft();
  await chat.tap(await chat.card(), APPROVE);
  expect((await world.item(item)).state).toBe('approved');
  expect(proxy.relayed()).toMatch(/apps.connections.open[\s\S]*upgrade: websocket/i);
});

test("the reviewer's model is asked through the proxy", async () => {
  const proxy = await startProxy();
  const { model, review } = await reviewerWith(['PASS']);
  expect((await review()).verdict).toBe('pass');
  expect(proxy.tunnelsTo(model.url)).toBe(1);
  proxy.useWrongPassword();
  expect(await review()).toEqual({ verdict: 'unavailable', reasons: expect.stringMatching(REFUSED) });
});

test('an OAuth token is requested through the proxy', async () => {
  const proxy = await startProxy();
  const client = { clientId: 'app-1', clientSecret: 'app-secret', refreshToken: 'refresh-1' };
  const tokens = await startTokenEndpoint(client);
  onTestFinished(tokens.close);
  const from = 'news@example.com';
  const { standIn, post } = await rig('email', { oauth: { user: from, accessTokens: tokens.accessTokens } });
  const open = () => adapterFor('email', { url: standIn.url, from, oauth: { ...client, tokenUrl: tokens.url } });
  expect((await (await open()).send(post(), never())).kind).toBe('sent');
  expect(proxy.tunnelsTo(tokens.url)).toBe(1);
  proxy.useWrongPassword();
  expect(await (await open()).send(post(), never())).toEqual({
    kind: 'not_sent',
    cause: expect.stringMatching(REFUSED),
  });
});

test('the client goes through the proxy, and a refused tunnel means that nothing was queued', async () => {
  const world = await startWorld();
  const connection = { url: world.url, key: await world.key('agent', 'writer') };
  const proxy = await startProxy();
  const client = createClient(connection);
  const { item } = await client.propose(DRAFT);
  await client.show({ id: item.id });
  expect(proxy.tunnelsTo(world.url)).toBe(1);
  proxy.useWrongPassword();
  const { message } = await createClient(connection)
    .propose(DRAFT)
    .catch((error) => error);
  expect(message).toMatch(REFUSED);
  expect(message).toMatch(/^(?!.*pr0xy).*Nothing was queued or sent/);
});

test("the client's request that is lost inside a tunnel may have applied", async () => {
  await startProxy();
  const { standIn } = await rig('telegram');
  standIn.server.removeAllListeners('request').on('request', (request) => request.socket.destroy());
  const client = createClient({ url: standIn.url, key: 'any', retryMs: 0 });
  await expect(client.propose(DRAFT)).rejects.toMatchObject({ code: 'UNCERTAIN' });
});

test('commands reach an https:// outbox through HTTPS_PROXY, and still check its certificate', async () => {
  const world = await startWorld();
  const proxy = await startProxy('HTTPS_PROXY');
  const { trust, urls } = await withTls(world.url, proxy.env.HTTPS_PROXY);
  const env = { ...proxy.env, ETHOS_URL: urls[0], ETHOS_KEY: await world.key('admin') };
  const [listed, login, untrusted, untrustedProxy] = await Promise.all([
    world.ethos(['outbox', 'list'], { env: { ...env, ...trust } }),
    world.ethos(['login'], { env: { ...env, ...trust, HTTPS_PROXY: urls[1] } }),
    world.ethos(['outbox', 'list'], { env }),
    world.ethos(['outbox', 'list'], { env: { ...env, HTTPS_PROXY: urls[1] } }),
  ]);
  expect([listed.stderr, listed.code, login.code]).toEqual(['', 0, 0]);
  for (const { stderr } of [untrusted, untrustedProxy]) expect(stderr).toMatch(/SELF_SIGNED.*NODE_EXTRA_CA_CERTS/);
  expect(proxy.tunnelsTo(urls[0])).toBe(3);
});

test('doctor reaches an https:// platform through the proxy, and names it without its password', async () => {
  const world = await startWorld({ roles: [] });
  const proxy = await startProxy('https_proxy');
  const { trust, urls } = await withTls(world.telegram.url);
  await world.set({ 'telegram.bots.0.apiRoot': urls[0] });
  const { stdout } = await world.ethos(['doctor'], { env: { ...proxy.env, ...trust, HTTP_PROXY: 'socks://pr0xy' } });
  expect(stdout).toContain(`Requests to https:// go through the proxy ${proxy.origin} (https_proxy)`);
  expect(stdout).toMatch(/error +HTTP_PROXY must be[\s\S]*tg signs in/);
  expect(stdout).not.toContain('pr0xy');
  expect(proxy.tunnelsTo(urls[0])).toBeGreaterThan(0);
});

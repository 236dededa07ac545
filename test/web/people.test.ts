import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { listenOnLoopback } from '../../infra/stand-ins/loopback.ts';
import { ask } from '../http/session-client.ts';
import { startProxy } from '../network/proxy-server.ts';
import { eventually, GATED } from '../support/world.ts';
import { button, PHONE, scrollsSideways, section, shows, violationsOn, withBrowser } from './pane.ts';

const startPane = withBrowser();
const CLIENT = { client_id: 'outbox', client_secret: 's3cret-with_signs.+/' };

/**
 * A real provider, on another site than the pane: `localhost` against 127.0.0.1. Whoever types an address is signed in
 * with it, and it counts as verified unless it starts with "unverified".
 */
async function startProvider(host = 'localhost') {
  const server = createServer();
  const { port, close } = await listenOnLoopback(server);
  onTestFinished(close);
  const issuer = `http://${host}:${port}`;
  const settings = {
    'auth.oidc.issuer': issuer,
    'auth.oidc.clientId': CLIENT.client_id,
    'auth.oidc.clientSecret': CLIENT.client_secret,
  };

  function register(paneUrl) {
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${paneUrl}/session/oidc/callback`] }],
      claims: { email: ['email', 'email_verified'] },
      pkce: { required: () => true },
      // Its own forms load a font from the internet.
      features: { devInteractions: { enabled: false } },
      ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: sub, email_verified: !sub.startsWith('unverified') }),
      }),
    });
    server.on('request', async (request, response) => {
      const { pathname, searchParams } = new URL(request.url, issuer);
      if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);
      const accountId = searchParams.get('email');
      if (!accountId) return response.setHeader('content-type', 'text/html').end('<form><input name="email"></form>');
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope('openid email');
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }
  return { issuer, settings, register };
}

async function typeEmail(page, email) {
  await page.locator('[name=email]').fill(email);
  await page.keyboard.press('Enter');
}

async function signOn(page, email, path = '/') {
  await page.goto(path);
  await button(page, 'Use single sign-on').click();
  await typeEmail(page, email);
}

const whoami = async (page) => (await page.request.get('/api/v1/whoami')).json();
const isSignedOut = async (page) => expect((await whoami(page)).error.code).toBe('UNAUTHENTICATED');

test('single sign-on lets in a person with a verified email, and nobody else', async () => {
  const { issuer, settings, register } = await startProvider();
  const { world, url, visitor } = await startPane({ settings });
  register(url);
  await world.person.setPerson({ name: 'Ann', ways: ['email:ann@example.com', 'email:unverified@example.com'] });
  const item = await world.draft('for Ann');
  const browser = () => visitor({}, issuer);

  for (const [email, why] of [
    ['unverified@example.com', 'no verified email'],
    ['stranger@example.com', 'Ask an admin to add you'],
  ]) {
    const page = await browser();
    await signOn(page, email);
    await shows(page, why);
    await isSignedOut(page);
  }
  expect((await world.person.people({})).people).toHaveLength(1);

  const page = await browser();
  const callback = page.waitForRequest(/oidc\/callback/);
  await page.goto(`/items/${item.id}`);
  await button(page, 'Use single sign-on').click();
  await page.locator('[name=email]').waitFor();
  const flow = (await page.context().cookies()).filter(({ name }) => name.startsWith('ethos_oidc'));
  await typeEmail(page, 'Ann@Example.com');
  await shows(page, 'for Ann');
  expect(page.url()).toBe(`${url}/items/${item.id}`);
  expect(await whoami(page)).toMatchObject({ name: 'Ann', role: 'approver', via: 'email:ann@example.com' });

  // The code is refused a second time, even with the cookie that it belongs to.
  const replay = await browser();
  await replay.context().addCookies(flow);
  await replay.goto((await callback).url());
  await shows(replay, 'did not sign you in');
  await isSignedOut(replay);

  // The provider answers a request whose state is not the one that this browser was given.
  const forged = await browser();
  const start = new URL((await forged.request.get('/session/oidc', { maxRedirects: 0 })).headers().location);
  start.searchParams.set('state', 'another');
  await forged.goto(start.href);
  await typeEmail(forged, 'ann@example.com');
  await shows(forged, 'not started in this browser');
  await isSignedOut(forged);

  await world.person.removePerson({ name: 'Ann' });
  await shows(page, 'Your sign-in has ended');
  await button(page, 'Use single sign-on').click();
  await typeEmail(page, 'ann@example.com');
  await shows(page, 'Ask an admin to add you');
  await world.person.setPerson({ name: 'Ann', ways: ['email:ann@example.com'] });
  await isSignedOut(page);
});

test('one host finishes the sign-on that another began through the network proxy, and it leads only to the pane', async () => {
  const { issuer, settings, register } = await startProvider('127.0.0.1');
  const { world, url, visitor } = await startPane({ settings });
  register(url);
  const proxy = await startProxy();
  const other = await world.addHost({ roles: ['api'], settings: { 'web.url': url } });
  await world.person.setPerson({ name: 'Ann', ways: ['email:ann@example.com'] });

  const page = await visitor({}, issuer, other.url);
  await page.goto(`${other.url}/session/oidc?next=${encodeURIComponent(issuer.replace('http:', ''))}`);
  expect(proxy.tunnelsTo(issuer)).toBe(1);
  await typeEmail(page, 'ann@example.com');
  await button(page, 'Sign out').waitFor();
  expect(page.url()).toBe(`${url}/`);

  await other.set({ 'auth.oidc.issuer': `${issuer}/wrong` });
  await eventually(async () => {
    await ask(other, 'GET', '/session/oidc');
    expect(other.outbox.config.current().oidc.issuer).toContain('wrong');
    expect(world.logs.join()).toContain('a single sign-on failed');
  });
});

test('an admin adds, changes and removes people, and sees what follows', async () => {
  const { world, open } = await startPane({
    settings: { 'channel_filter.telegram.approverUserIds': '5002 5003' },
    files: { 'personalities/writer/config.yaml': `${GATED}outbound_policy.approvals: 2\n` },
  });
  await world.person.setPerson({ name: 'Bob' });
  const page = await open('/people');
  await shows(page, 'Nobody could approve');
  await button(page, 'Add a person').click();
  for (const [label, text] of Object.entries({ Name: 'Ann Lee', 'Telegram user id': '-5', 'Access ends': '90d' }))
    await page.getByLabel(label, { exact: true }).fill(text);
  await button(page, 'Save').click();
  await shows(page, "not a person's id");
  expect(await violationsOn(page)).toEqual([]);
  await page.getByLabel('Telegram user id').fill('5002');
  await button(page, 'Save').click();
  await shows(section(page, 'People'), 'telegram:5002');
  await shows(section(page, 'Ids in config.yaml'), 'telegram:5003');

  await button(page, 'Edit Ann Lee').click();
  await page.getByLabel('Access ends').fill('');
  await page.getByLabel('Telegram user id').fill('5004');
  await button(page, 'Save').click();
  await shows(section(page, 'People'), 'telegram:5004');
  const [ann] = (await world.person.people({})).people;
  expect([ann.until, ann.ways]).toEqual([undefined, ['telegram:5004']]);

  const item = await world.draft();
  await world.as({ name: 'Bob', person: 'bob', role: 'approver' }).decide({ id: item.id, decision: 'approve' });
  await button(page, 'Remove Bob').click();
  await button(page, 'Remove').click();
  await shows(page, '1 item lost a vote');
  await shows(page, item.id);
  await shows(page, 'Nobody could approve');
  expect(await violationsOn(page)).toEqual([]);
  const phone = await open('/people', PHONE);
  await shows(phone, 'telegram:5004');
  expect(await scrollsSideways(phone)).toBe(false);
});

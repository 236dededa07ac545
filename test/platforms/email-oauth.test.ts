import { expect, onTestFinished, test } from 'vitest';
import { startTokenEndpoint } from '../../infra/stand-ins/oauth.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { oauthProblem, tokenEndpoint } from '../../workers/platforms/email/oauth.ts';
import { bot, startWorld } from '../support/world.ts';
import { adapterFor, never, SECRET } from './rig.ts';

const from = 'news@example.com';
const CLIENT = { clientId: 'app-1', clientSecret: SECRET };
const GRANTS = { google: { refreshToken: '1//first-refresh-token' }, microsoft: { tenant: 'example.com' } };
const POST = { itemId: 'obx_9f3c1a4b7d2e5081', revision: 1, part: 1, chatId: 'ops@example.com', text: 'v1 is out' };

async function account(provider, { oauth: own = {}, ...options } = {}) {
  const tokens = await startTokenEndpoint({ ...CLIENT, ...GRANTS[provider], ...options });
  const smtp = await startSmtp({ oauth: { provider, user: from, accessTokens: tokens.accessTokens } });
  onTestFinished(() => Promise.all([tokens.close(), smtp.close()]));
  const oauth = { ...CLIENT, ...GRANTS[provider], tokenUrl: tokens.url, ...own };
  const adapter = await adapterFor('email', { url: smtp.url, from, oauth });
  const send = () => adapter.send(POST, never());
  /** A failure ends the kept connection, so the next send must log in again. */
  async function disconnect() {
    smtp.failNext({ kind: 'rate-limit' });
    await send();
  }
  return { tokens, smtp, oauth, adapter, send, disconnect };
}

test.each(['google', 'microsoft'])(
  'an approved email goes out through %s, and no token is logged',
  async (provider) => {
    const { tokens, smtp, oauth } = await account(provider);
    const keys = Object.fromEntries(Object.entries(oauth).map(([key, value]) => [`oauth.${key}`, value]));
    const world = await startWorld({
      settings: bot('email.accounts.0', 'mail', 'writer', { url: smtp.url, from, ...keys }),
    });
    const item = await world.until(
      await world.approved('hi', { platform: 'email', target: 'ops@example.com' }),
      'sent',
    );
    expect(smtp.posts).toMatchObject([{ text: 'hi' }]);
    for (const secret of [SECRET, ...tokens.accessTokens, ...tokens.refreshTokens]) {
      expect(JSON.stringify([world.logs, item])).not.toContain(secret);
    }
  },
);

test('one access token serves many connections', async () => {
  const { tokens, send, disconnect } = await account('microsoft');
  await Promise.all([send(), disconnect()]);
  await disconnect();
  expect((await send()).kind).toBe('sent');
  expect(tokens.requests).toHaveLength(1);
});

test('a token near its end is replaced, using the newest refresh token', async () => {
  const { tokens, send, disconnect } = await account('google', { lifetimeSeconds: 30 });
  await disconnect();
  tokens.refreshTokens.delete(GRANTS.google.refreshToken);
  expect((await send()).kind).toBe('sent');
  expect(tokens.requests).toHaveLength(2);
});

test.each([
  ['google', ['sent', 'sent']],
  ['microsoft', ['not_sent', 'sent']],
])('an access token that %s revokes early is replaced', async (provider, kinds) => {
  const { tokens, send, disconnect } = await account(provider);
  await disconnect();
  tokens.accessTokens.clear();
  expect([(await send()).kind, (await send()).kind]).toEqual(kinds);
});

test.each([
  ['google', { refreshToken: 'revoked-long-ago' }, /invalid_grant: Token has been expired.*new oauth.refreshToken/],
  ['microsoft', { clientSecret: `old-${SECRET}` }, /invalid_client: Invalid client secret …\).*has not expired/],
  ['microsoft', { user: 'other@example.com' }, /535 5.7.3 .*SMTP AUTH is on for other@example.com/],
  ['google', { user: 'other@example.com' }, /535 .*SMTP AUTH is on for other@example.com/],
  ['microsoft', { scope: 'SMTP.Send' }, /invalid_scope.*Set oauth.scope.*\/.default/],
  ['microsoft', { clientId: undefined }, /needs oauth.clientId/],
  ['microsoft', { clientSecret: undefined }, /needs oauth.refreshToken or oauth.clientSecret/],
])('%s with %j is not sent, with the fix', async (provider, oauth, cause) => {
  const { smtp, adapter, send } = await account(provider, { oauth });
  expect(await send()).toEqual({ kind: 'not_sent', badToken: true, cause: expect.stringMatching(cause) });
  await expect(adapter.identify(never())).rejects.toThrow(cause);
  expect(smtp.requests).toEqual([]);
});

test('a token endpoint that is down does not blame the credentials, and the next attempt sends', async () => {
  const { tokens, send } = await account('microsoft');
  await tokens.stopListening();
  expect(await send()).toEqual({ kind: 'not_sent', cause: expect.stringMatching(/token endpoint \(ECONNREFUSED/) });
  await tokens.resumeListening();
  expect((await send()).kind).toBe('sent');
});

test('a server that takes no passwords says so, and the fix names OAuth', async () => {
  const { smtp } = await account('microsoft');
  const adapter = await adapterFor('email', { url: smtp.url.replace('//', '//news:hunter2@'), from });
  expect((await adapter.send(POST, never())).cause).toMatch(/basic authentication is disabled.*oauth keys/);
});

test.each([
  ['smtp.gmail.com', {}, 'https://oauth2.googleapis.com/token'],
  ['smtp.office365.com', { tenant: 'a.example' }, 'https://login.microsoftonline.com/a.example/oauth2/v2.0/token'],
  ['smtp.office365.com', {}, ''],
])('%s with %j gets its tokens from %j', (host, settings, url) => {
  expect(tokenEndpoint(settings, new URL(`smtp://${host}`)).url).toBe(url);
});

test.each([
  [{}, 'needs oauth.tenant'],
  [{ tokenUrl: 'http://login.example.com/token' }, 'starts with https://'],
])('the endpoint %j is not used', (settings, problem) => {
  expect(oauthProblem({ ...CLIENT, ...settings }, new URL('smtp://smtp.example.com'))).toContain(problem);
});

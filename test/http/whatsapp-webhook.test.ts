import { expect, onTestFinished, test } from 'vitest';
import { startWhatsApp, whatsAppWebhook } from '../../infra/stand-ins/whatsapp.ts';
import { TWO_PARTS } from '../support/by-hand.ts';
import { bot, startWorld } from '../support/world.ts';

const to = { platform: 'whatsapp', target: '15551234567' };
const WINDOW_CLOSED = 131047;

async function withWhatsApp() {
  const whatsapp = await startWhatsApp({ rateLimits: false });
  onTestFinished(() => whatsapp.close());
  const number = {
    token: 'wa-token',
    phoneNumberId: '1055',
    appSecret: 'app-secret',
    verifyToken: 'verify',
    apiUrl: whatsapp.url,
  };
  const world = await startWorld({ settings: bot('whatsapp.0', 'wa', 'writer', number) });
  const url = `${world.url}/webhooks/whatsapp/wa`;
  async function tell(post, errorCode, secret = 'app-secret') {
    const { body, signature } = whatsAppWebhook(post, secret, errorCode);
    return (
      await fetch(url, {
        method: 'POST',
        body,
        headers: { 'x-hub-signature-256': signature, 'content-type': 'application/json' },
      })
    ).status;
  }
  return { world, whatsapp, url, tell };
}

test('a signed status settles an unknown send, and an unsigned one changes nothing', async () => {
  const { world, whatsapp, tell } = await withWhatsApp();
  whatsapp.failNext({ kind: 'reset', stored: true });
  const item = await world.until(await world.approved('hello', to), 'unconfirmed');
  expect(item.warnings.map(({ message }) => message).join()).toContain('24');
  expect(await tell(whatsapp.posts[0], undefined, 'wrong')).toBe(401);
  expect((await world.item(item)).state).toBe('unconfirmed');
  expect(await tell(whatsapp.posts[0])).toBe(200);
  expect((await world.item(item)).state).toBe('sent');
});

test('a late failure turns sent into failed, and no repeated or reordered status undoes that or its retry', async () => {
  const { world, whatsapp, tell } = await withWhatsApp();
  const item = await world.until(await world.approved('hello', to), 'sent');
  const [first] = whatsapp.posts;
  await tell(first, WINDOW_CLOSED);
  await tell(first);
  expect(await world.item(item)).toMatchObject({
    state: 'failed',
    partsSent: 0,
    failureReason: expect.stringContaining('131047'),
  });
  await world.person.retry({ id: item.id });
  await world.until(item, 'sent');
  await tell(first, WINDOW_CLOSED);
  expect((await world.item(item)).state).toBe('sent');
});

test("a repeat of an old failure does not clear a later attempt's doubt", async () => {
  const { world, whatsapp, tell } = await withWhatsApp();
  const item = await world.until(await world.approved('hello', to), 'sent');
  await tell(whatsapp.posts[0], WINDOW_CLOSED);
  whatsapp.failNext({ kind: 'reset', stored: true });
  await world.person.retry({ id: item.id });
  await world.until(item, 'unconfirmed');
  await tell(whatsapp.posts[0], WINDOW_CLOSED);
  expect((await world.item(item)).state).toBe('unconfirmed');
});

test.each([
  ['names its attempt', (data) => data],
  ['is of a message that 0.1.0 sent', (data) => data.replace(/:1:1:1$/, ':1:1')],
])('the failure of an unknown send, when it %s, does not fail the resend that is under way', async (_, asSent) => {
  const { world, whatsapp, tell } = await withWhatsApp();
  whatsapp.failNext({ kind: 'reset', stored: true });
  const item = await world.until(await world.approved(TWO_PARTS, to), 'unconfirmed');
  const { body } = whatsapp.posts[0].request;
  expect(body.biz_opaque_callback_data).toBe(`ethos:${item.id}:1:1:1`);
  body.biz_opaque_callback_data = asSent(body.biz_opaque_callback_data);

  const told = whatsapp.nextPost().then(() => tell(whatsapp.posts[0], WINDOW_CLOSED));
  whatsapp.failNext({ kind: 'delay', stored: true, until: told });
  await world.person.resolve({ id: item.id, outcome: 'resend' });
  await world.until(item, 'sent');
  const { attempts } = await world.person.show({ id: item.id });
  expect(attempts.map(({ outcome }) => outcome)).toEqual(['refused', 'sent', 'sent']);
});

test('when one part fails late, a retry sends that part alone', async () => {
  const { world, whatsapp, tell } = await withWhatsApp();
  const item = await world.until(await world.approved(TWO_PARTS, to), 'sent');
  await tell(whatsapp.posts[0], WINDOW_CLOSED);
  expect(await world.item(item)).toMatchObject({ state: 'failed', partsSent: 1 });
  await world.person.retry({ id: item.id });
  await world.until(item, 'sent');
  expect(whatsapp.posts.map(({ text }) => text[0])).toEqual(['a', 'b', 'a']);
});

test("Meta's handshake is answered only with the verify token", async () => {
  const { url } = await withWhatsApp();
  const shake = (token) => fetch(`${url}?hub.mode=subscribe&hub.challenge=42&hub.verify_token=${token}`);
  expect(await (await shake('verify')).text()).toBe('42');
  expect((await shake('wrong')).status).toBe(403);
});

test('a host with no sending token, like the published one in Compose, takes the webhooks of every number of the app', async () => {
  const { world, whatsapp } = await withWhatsApp();
  const secrets = { token: undefined, phoneNumberId: undefined, apiUrl: undefined, appSecret: 'app-secret' };
  const api = await world.addHost({
    roles: ['api'],
    settings: {
      ...bot('whatsapp.0', 'wa', 'writer', secrets),
      ...bot('whatsapp.1', 'second', 'other', { ...secrets, phoneNumberId: '1056' }),
      ...bot('whatsapp.2', 'bare', 'another', {}),
    },
  });
  expect(api.outbox.config.current().bots.get('wa').credentials).toBeUndefined();
  const url = `${api.url}/webhooks/whatsapp`;
  expect(await (await fetch(`${url}/wa?hub.challenge=42&hub.verify_token=verify`)).text()).toBe('42');

  whatsapp.failNext({ kind: 'reset', stored: true });
  const item = await world.until(await world.approved('hello', to), 'unconfirmed');
  const tell = (id, secret) => {
    const { body, signature } = whatsAppWebhook(whatsapp.posts[0], secret);
    return fetch(`${url}/${id}`, { method: 'POST', body, headers: { 'x-hub-signature-256': signature } });
  };
  expect((await tell('second', 'wrong')).status).toBe(401);
  expect(await (await tell('bare', '')).text()).toContain('appSecret and verifyToken');
  expect((await world.item(item)).state).toBe('unconfirmed');
  expect((await tell('second', 'app-secret')).status).toBe(200);
  expect((await world.item(item)).state).toBe('sent');
});

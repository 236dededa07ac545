import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { adapterFor, never } from '../platforms/rig.ts';
import { freePort } from '../support/redis-server.ts';

let mailpit: ChildProcess;
let smtpHost = '';
let httpHost = '';

async function api(path, init = {}) {
  return (await fetch(`http://${httpHost}/api/v1/${path}`, init)).json();
}

async function copiesOf(itemId) {
  const { messages } = await api(`search?query=${encodeURIComponent(`message-id:${itemId}`)}`);
  return Promise.all(messages.map(({ ID }) => api(`message/${ID}`)));
}

async function send(fields) {
  const adapter = await adapterFor('email', { url: `smtp://news:pass@${smtpHost}`, from: 'News <news@example.com>' });
  return adapter.send({ revision: 1, part: 1, chatId: 'ops@example.com', text: 'v1 is out', ...fields }, never());
}

beforeAll(async () => {
  smtpHost = `127.0.0.1:${await freePort()}`;
  httpHost = `127.0.0.1:${await freePort()}`;
  const offline = ['--disable-version-check', '--smtp-disable-rdns'];
  const logins = ['--smtp-auth-accept-any', '--smtp-auth-allow-insecure'];
  const refusals = ['--enable-chaos', '--smtp-allowed-recipients', '@example\\.com$'];
  mailpit = spawn('mailpit', ['-s', smtpHost, '-l', httpHost, ...offline, ...logins, ...refusals], { stdio: 'ignore' });
  await once(mailpit, 'spawn').catch((cause) => {
    throw new Error('This test needs `mailpit` on PATH or in .tools/bin.', { cause });
  });
  await vi.waitFor(
    async () => {
      await api('info');
      const socket = connect(Number(smtpHost.split(':')[1]), '127.0.0.1');
      await once(socket, 'data').finally(() => socket.destroy());
    },
    { timeout: 30_000 },
  );
});

afterAll(async () => {
  if (mailpit.kill()) await once(mailpit, 'exit');
});

test('Mailpit shows the approved subject and text, to one recipient', async () => {
  const itemId = 'obx_0000000000000001';
  const subject = 'Grüße 🎉 from the release';
  const text = `it's <b> & co  \n.\n..dots\n${'long '.repeat(400)}\n👩‍💻\n`;
  const { receipt } = await send({ itemId, subject, text });
  expect(await copiesOf(itemId)).toMatchObject([
    {
      MessageID: receipt.messageId.slice(1, -1),
      From: { Name: 'News', Address: 'news@example.com' },
      To: [{ Address: 'ops@example.com' }],
      Bcc: [],
      Subject: subject,
      Text: text.replaceAll('\n', '\r\n'),
      HTML: '',
    },
  ]);
});

test('a recipient that Mailpit will not take is refused', async () => {
  const itemId = 'obx_0000000000000002';
  expect((await send({ itemId, chatId: 'ops@example.org' })).kind).toBe('refused');
  expect(await copiesOf(itemId)).toEqual([]);
});

test('a 451 is not sent, and the next attempt arrives once', async () => {
  const itemId = 'obx_0000000000000003';
  const chaos = (Probability) =>
    api('chaos', { method: 'PUT', body: JSON.stringify({ Recipient: { ErrorCode: 451, Probability } }) });
  await chaos(100);
  expect(await send({ itemId })).toEqual({ kind: 'not_sent', cause: expect.stringContaining('451') });
  await chaos(0);
  expect((await send({ itemId })).kind).toBe('sent');
  expect(await copiesOf(itemId)).toHaveLength(1);
});

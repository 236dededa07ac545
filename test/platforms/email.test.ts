import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import tls from 'node:tls';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listenOnLoopback } from '../../infra/stand-ins/loopback.ts';
import { email, emailParent } from '../../shared/platforms/email.ts';
import { smtpOptions } from '../../workers/platforms/email/smtp-sessions.ts';
import { withTls } from '../support/tls.ts';
import { adapterFor, never, rig, SECRET } from './rig.ts';

const from = 'news@example.com';

test('one recipient gets the subject, under a Message-ID that a second attempt repeats', async () => {
  const { standIn, send } = await rig('email');
  const subject = `Grüße 🎉 ${'and a long line '.repeat(12)}ends`;
  for (const revision of [1, 1, 2]) await send({ subject, revision });
  expect(standIn.posts[0]).toMatchObject({ token: from, subject, message: { recipients: ['ops@example.com'] } });
  expect(standIn.posts.map(({ messageId }) => messageId)).toEqual([
    '<obx_9f3c1a4b7d2e5081.1.1@example.com>',
    '<obx_9f3c1a4b7d2e5081.1.1@example.com>',
    '<obx_9f3c1a4b7d2e5081.2.1@example.com>',
  ]);
});

test.each([
  { subject: 'Hello\r\nBcc: press@example.com' },
  { chatId: 'ops@example.com, press@example.com' },
  { chatId: 'ops@example.com\r\nBcc: press@example.com' },
])('%j is refused before any connection', async (fields) => {
  const { standIn, send } = await rig('email');
  expect((await send(fields)).kind).toBe('refused');
  expect(standIn.requests).toEqual([]);
});

test('text that looks like headers or SMTP commands stays text', async () => {
  const { standIn, send } = await rig('email');
  await send({ text: 'Bcc: press@example.com\r\n.\r\nRCPT TO:<press@example.com>' });
  expect(standIn.posts).toMatchObject([
    { chatId: 'ops@example.com', text: 'Bcc: press@example.com\n.\nRCPT TO:<press@example.com>' },
  ]);
});

test('an unknown recipient is refused, with the status and the fix', async () => {
  const { send } = await rig('email', { unknownRecipients: ['ops@example.com'] });
  expect(await send()).toEqual({ kind: 'refused', cause: expect.stringMatching(/550.*recipient/) });
});

test.each(['news:wrong@', ''])('the login %j marks the account as unhealthy', async (login) => {
  const { standIn, post } = await rig('email');
  const adapter = await adapterFor('email', { url: `smtp://${login}${new URL(standIn.url).host}`, from });
  expect(await adapter.send(post(), never())).toMatchObject({ kind: 'not_sent', badToken: true });
});

test.each(['Example News', 'a@example.com, b@example.com'])(
  'the sender %j sends nothing, and says why',
  async (from) => {
    const { standIn, post } = await rig('email');
    const adapter = await adapterFor('email', { url: standIn.url, from });
    expect(await adapter.send(post(), never())).toMatchObject({ kind: 'not_sent', badToken: true });
    await expect(adapter.identify(never())).rejects.toThrow('one address');
    expect(standIn.requests).toEqual([]);
  },
);

test.each(['hangs up', 'falls silent'])('a server that %s before the body has not been sent it', async (manner) => {
  const { post } = await rig('email');
  const deadline = new AbortController();
  const server = await listenOnLoopback(
    createServer((socket) => {
      socket.on('error', () => {}).write('220 ready\r\n');
      socket.on('data', (line) => {
        if (line.includes('EHLO')) socket.write('250 hello\r\n');
        else if (manner === 'hangs up') socket.end();
        else deadline.abort();
      });
    }),
  );
  onTestFinished(server.close);
  const adapter = await adapterFor('email', { url: `smtp://127.0.0.1:${server.port}`, from });
  expect((await adapter.send(post(), deadline.signal)).kind).toBe('not_sent');
});

test('closing the adapter ends a send that awaits its answer as unknown', async () => {
  const { standIn, adapter, send } = await rig('email');
  standIn.failNext({ kind: 'silence', stored: true });
  standIn.onPost(() => adapter.close());
  expect((await send()).kind).toBe('unknown');
});

test.each([
  ['smtp://mail.example.com', { port: 587, secure: false, requireTLS: true, ignoreTLS: false }],
  ['smtps://mail.example.com', { port: 465, secure: true }],
  ['smtp://mail.example.com:465', { secure: true }],
  ['smtp://mail.example.com?requireTLS=false&ignoreTLS=true', { requireTLS: true, ignoreTLS: false }],
  ['smtp://127.0.0.1.example.com', { requireTLS: true }],
  ['smtp://localhost.example.com', { requireTLS: true }],
  ['smtp://LOCALHOST:1025', { host: '127.0.0.1', requireTLS: false }],
  ['smtp://[::1]:1025', { host: '::1', requireTLS: false }],
])('%s is read as %j', (url, expected) => {
  expect(smtpOptions(new URL(url))).toMatchObject(expected);
});

test("a remote host's options do not let a session start without TLS", async () => {
  const { standIn } = await rig('email');
  const options = smtpOptions(new URL('smtp://mail.example.com'));
  const connection = new SMTPConnection({ ...options, host: '127.0.0.1', port: Number(new URL(standIn.url).port) });
  const error = await new Promise((resolve) => connection.on('error', resolve).connect(resolve));
  expect(error).toMatchObject({ code: 'ETLS' });
});

test('with TLS from the first byte, as on port 465, mail goes only to a server whose certificate is trusted', async () => {
  const { standIn, post } = await rig('email');
  const { trust, urls } = await withTls(standIn.url);
  const adapter = await adapterFor('email', { url: urls[0], from });
  const refused = await adapter.send(post(), never());
  expect(refused).toEqual({ kind: 'not_sent', cause: expect.stringMatching(/SELF_SIGNED.*NODE_EXTRA_CA_CERTS/) });
  expect(standIn.requests).toEqual([]);

  // Node reads NODE_EXTRA_CA_CERTS only as it starts.
  const { createSecureContext } = tls;
  const ca = readFileSync(trust.NODE_EXTRA_CA_CERTS);
  const trusting = vi
    .spyOn(tls, 'createSecureContext')
    .mockImplementation((options) => createSecureContext({ ...options, ca }));
  onTestFinished(() => trusting.mockRestore());
  for (const part of [1, 2]) expect((await adapter.send(post({ part }), never())).kind).toBe('sent');
  expect(standIn.posts).toHaveLength(2);
});

test('smtps:// does not fall back to plain text', async () => {
  const { standIn, post } = await rig('email');
  const adapter = await adapterFor('email', { url: standIn.url.replace('smtp:', 'smtps:'), from });
  expect((await adapter.send(post(), never())).kind).toBe('not_sent');
  expect(standIn.requests).toEqual([]);
});

test('a relay is greeted with the domain of `from`', async () => {
  const { send } = await rig('email', { heloNames: ['example.com'] });
  expect((await send()).kind).toBe('sent');
});

test('a relay that refuses the greeting is quoted, and heloName satisfies it', async () => {
  const { standIn, send, post } = await rig('email', { heloNames: ['mail.example.org'] });
  expect(await send()).toEqual({
    kind: 'not_sent',
    cause: expect.stringMatching(/\(421 4.7.0 Try again later, closing connection. \(EHLO\)\).*heloName/),
  });
  const adapter = await adapterFor('email', { url: standIn.url, from, heloName: 'mail.example.org' });
  expect((await adapter.send(post(), never())).kind).toBe('sent');
});

test('the receipt holds the id that Amazon SES gave the message in place of ours', async () => {
  const { standIn, send } = await rig('email', { ses: { verified: [from, 'ops@example.com'] } });
  const { receipt } = await send();
  expect(`<${receipt.messageId}@email.amazonses.com>`).toBe(standIn.posts[0].messageId);
});

test("an unverified address is refused in the server's words, and is not blamed on size", async () => {
  const { send } = await rig('email', { ses: { verified: [from] } });
  const { kind, cause } = await send();
  expect(kind).toBe('refused');
  expect(cause).toMatch(/554 Message rejected: Email address is not verified.*ops@example.com. Verify/);
  expect(cause).not.toContain('size');
});

test.each([
  ['the password', `Bad login ${SECRET}/%# here`, 'Bad login …/%# here'],
  ['the encoded login', `Bad AUTH ${btoa(`\0${from}\0${SECRET}/%#`).slice(0, 30)}`, 'Bad AUTH …'],
  ['a passage of the draft', 'Spam phrase "buy Initech on" found', 'Spam phrase "…" found'],
  ['the subject', 'Blocked subject: merger news', 'Blocked subject: …'],
  ['a hidden character', 'No\u202eway', 'No<U+202E>way'],
  ['a long text', 'no '.repeat(150), `${'no '.repeat(78)}n…`],
])('a refusal that holds %s is shown safely', async (_, words, shown) => {
  const { standIn, send } = await rig('email');
  standIn.failNext({ kind: 'error', name: `554 ${words}` });
  expect(await send({ subject: 'Merger news', text: 'We buy Initech on Monday.' })).toEqual({
    kind: 'refused',
    cause: `The mail server refused it: 554 ${shown}. Correct that, then retry.`,
  });
});

const report = { name: 'report.pdf', type: 'application/pdf', bytes: 200_000, sha256: 'ab' };

test('a file that fails part of the way through delivers nothing, and is proven not sent', async () => {
  const { standIn, adapter, post } = await rig('email');
  async function* readFile() {
    yield Buffer.alloc(100_000);
    throw new Error('the store was lost');
  }
  expect((await adapter.send(post({ files: [report] }), never(), { readFile })).kind).toBe('not_sent');
  expect((await adapter.send(post(), never())).kind).toBe('sent');
  expect(standIn.posts).toMatchObject([{ message: { attachments: [] } }]);
});

test("files over the server's own limit are refused with that limit", async () => {
  const { send } = await rig('email', { maxBytes: 100_000 });
  expect(await send({ files: [report] })).toEqual({ kind: 'refused', cause: expect.stringContaining('100000 bytes') });
});

test('files that no mail can hold are refused with the limit', () => {
  const large = { ...report, bytes: 13 * 1024 * 1024 };
  expect(() => email.withFiles([], [large, large])).toThrow('25 MiB');
});

test('a parent is one Message-ID, and a long thread keeps its first and its latest ids', () => {
  for (const given of ['12345', '<a@b> <c@d>', 'a@b\r\nBcc: eve@example.com']) {
    expect(() => emailParent(given)).toThrow('is not a Message-ID');
  }
  const sesId = '0100018d-4718d6c3-8547-4f89-a995-fa9a5d16749c-000000';
  expect(emailParent(sesId)).toEqual({ messageId: `<${sesId}@email.amazonses.com>` });
  const ids = Array.from({ length: 30 }, (_, index) => `<${index}@example.com>`);
  const { references } = ids.reduce((parent, id) => emailParent(id, parent), undefined);
  expect(references).toEqual([ids[0], ...ids.slice(11, 29)]);
});

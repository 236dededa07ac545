import { createTransport } from 'nodemailer';
import { expect, onTestFinished, test } from 'vitest';
import { readCertificate } from '../../surfaces/smtp/certificate.ts';
import { readMail } from '../../surfaces/smtp/read-mail.ts';
import { startRedisServer } from '../support/redis-server.ts';
import { pdf } from '../support/sample-files.ts';
import { bot, startWorld } from '../support/world.ts';
import { startMailWorld } from './mail-world.ts';

const [A, B, C, D] = ['a', 'b', 'c', 'd'].map((name) => `${name}@example.com`);

function sender({ port, key }, more = {}) {
  const transport = createTransport({ host: '127.0.0.1', port, auth: { user: 'app', pass: key }, ...more });
  onTestFinished(() => transport.close());
  return (mail) =>
    transport.sendMail({ from: 'app@example.org', to: A, ...mail }).then(
      ({ response, rejected }) => ({ code: 250, rejected, ids: response.match(/obx_\w+/g) }),
      ({ responseCode, response }) => ({ code: responseCode, response }),
    );
}

test('a mail waits as one draft, and what goes out is rebuilt from it', async () => {
  const { world, relay, ...listener } = await startMailWorld();
  const send = sender(listener);
  const mail = {
    ...{ to: [A, B], cc: C, bcc: D, subject: 'Grüße', text: '*as written*', html: '<p>something else</p>' },
    ...{ messageId: '<m@example.org>', inReplyTo: '<2@example.org>', references: '<1@example.org> <2@example.org>' },
    ...{ attachments: [{ filename: 'report.pdf', content: pdf() }], headers: { 'X-Hidden': 'unseen' } },
  };
  const { ids } = await send(mail);
  const item = await world.item({ id: ids[0] });
  expect(item).toMatchObject({ state: 'awaiting_approval', chatId: A, cc: [B, C], bcc: [D], subject: 'Grüße' });
  expect(item.warnings[0].message).toBe('Not carried over: the headers "x-hidden"; its HTML version.');
  expect(relay.posts).toEqual([]);

  await world.until(await world.approve(item), 'sent');
  const [{ message }] = relay.posts;
  expect(message).toMatchObject({
    ...{ recipients: [A, B, C, D], subject: 'Grüße', text: '*as written*', inReplyTo: '<2@example.org>' },
    ...{
      references: ['<1@example.org>', '<2@example.org>'],
      attachments: [{ filename: 'report.pdf', content: pdf() }],
    },
  });
  expect(message.raw).not.toMatch(/something else|unseen|d@example/);

  expect((await send(mail)).ids).toEqual(ids);
  expect(await send({ ...mail, text: 'other' })).toMatchObject({
    code: 554,
    response: expect.stringMatching(/Message-ID/),
  });
  expect((await world.person.list({ state: 'all' })).items).toHaveLength(1);
});

test('HTML becomes text, a subject can stand alone, and blind recipients stay blind', async () => {
  const { world, ...listener } = await startMailWorld();
  const send = sender(listener);
  const shown = async (mail) => world.person.show({ id: (await send(mail)).ids[0] });
  const html =
    '<h1>Hi</h1><table><tr><td>a</td><td>b</td></tr></table><a href="https://a.example/x">open</a><script>1</script>';
  const { item, revision } = await shown({ html });
  expect(revision.text).toBe('Hi\n\na b\n\nopen (https://a.example/x)');
  expect(item.warnings[0].message).toMatch(/formatting of its HTML.*scripts/);
  expect((await shown({ subject: 'Disk full' })).revision.text).toBe('Disk full');

  const { ids } = await send({ to: undefined, bcc: [A, B], text: 'blind' });
  const items = await Promise.all(ids.map((id) => world.item({ id })));
  expect(items.map(({ chatId, cc, bcc }) => [chatId, cc, bcc].filter(Boolean))).toEqual([[A], [B]]);
});

test('only an agent key signs in, the allowlist is met at RCPT, and bad mail is refused with its cause', async () => {
  const { world, port, key } = await startMailWorld();
  const send = sender({ port, key });
  const refusal = (code, cause) => ({ code, response: expect.stringMatching(cause) });
  const raw = (text) => send({ envelope: { from: A, to: A }, raw: text });
  expect(await sender({ port, key: 'wrong' })({ text: 'a' })).toEqual(refusal(535, /unknown or revoked/));
  expect(await sender({ port, key: await world.key('admin') })({ text: 'a' })).toEqual(refusal(535, /agent key/));
  expect(await sender({ port }, { auth: undefined })({ text: 'a' })).toMatchObject({ code: 530 });
  expect(await send({ to: 'x@example.net', text: 'a' })).toEqual(refusal(550, /allowed messaging targets/));
  expect(await send({ text: 'a '.repeat(40_000) })).toEqual(refusal(552, /64 KiB/));
  expect(await raw(Buffer.alloc(37 * 2 ** 20, `${'a'.repeat(998)}\r\n`))).toEqual(refusal(552, /36 MiB/));
  expect(await send({ html: '<b>'.repeat(30_000) })).toEqual(refusal(552, /too many tags/));
  // This client would mend the line ends on the way.
  await expect(readMail(Buffer.from('From: a\rSubject: b\r\rtext\r\n'), [A])).rejects.toThrow(/CRLF/);
  expect(await raw('Subject: a\r\nthe text, with no gap\r\n')).toEqual(refusal(554, /empty line/));
  expect(await raw('Subject: a\r\nContent-Type: multipart/mixed; boundary=x\r\n\r\nlost')).toEqual(
    refusal(554, /cut short/),
  );
  expect((await world.person.list({ state: 'all' })).items).toEqual([]);

  const { ids, rejected } = await send({ to: [A, 'x@example.net'], text: 'partly' });
  expect(rejected).toEqual(['x@example.net']);
  expect((await world.item({ id: ids[0] })).warnings[0].message).toMatch(/"x@example.net" in its headers/);
  expect(world.logs.join()).not.toContain(key);
});

test('among several email bots, the user name picks the sender', async () => {
  const { world, port, key } = await startMailWorld({ roles: [] });
  await world.set(bot('email.accounts.1', 'billing', 'writer', { from: 'billing@example.com' }));
  expect(await sender({ port, key })({ text: 'a' })).toMatchObject({
    code: 550,
    response: expect.stringMatching(/user name/),
  });
  const { ids } = await sender({ port }, { auth: { user: 'billing', pass: key } })({ text: 'a' });
  expect(await world.item({ id: ids[0] })).toMatchObject({ botKey: 'billing' });
});

test('a store that refuses the write, or is down, is a 4xx', async () => {
  const redis = await startRedisServer();
  onTestFinished(() => redis.stop());
  const { world, ...listener } = await startMailWorld({ redisUrl: redis.url, roles: [] });
  await world.store.read((client) => client.config('SET', 'maxmemory', '1'));
  expect(await sender(listener)({ text: 'a' })).toMatchObject({ code: 451 });
  await redis.kill();
  expect(await sender(listener)({ text: 'a' })).toMatchObject({ code: 454 });
});

test('a gateway whose listener cannot start runs no role first', async () => {
  const world = await startWorld({ roles: [] });
  const flags = ['--port', '0', '--smtp-port', '0', '--smtp-cert', 'none', '--smtp-key', 'none'];
  const { stdout, stderr } = await world.ethos(['gateway', 'start', ...flags]);
  expect(stderr).toContain('Cannot use --smtp-cert');
  expect(stdout).toBe('');
});

test('the listener needs TLS anywhere but on loopback', () => {
  expect(readCertificate({ host: '::1', port: 0 })).toBeUndefined();
  expect(() => readCertificate({ host: '0.0.0.0', port: 0 })).toThrow(/needs TLS/);
  expect(() => readCertificate({ host: '::1', port: 0, certFile: 'none', keyFile: 'none' })).toThrow(/Cannot use/);
});

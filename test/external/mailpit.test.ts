import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { adapterFor, never } from '../platforms/rig.ts';
import { freePort } from '../support/free-port.ts';
import { pdf, png } from '../support/sample-files.ts';
import { bot, startWorld } from '../support/world.ts';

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

async function mailWorld() {
  const account = {
    url: `smtp://news:pass@${smtpHost}`,
    from: 'News <news@example.com>',
    replyTo: 'Help <help@example.com>',
    bcc: 'archive@example.com',
  };
  const world = await startWorld({ settings: bot('email.accounts.0', 'mail', 'writer', account) });
  async function deliver(body, more = {}) {
    const item = await world.until(
      await world.approved(body, { platform: 'email', target: 'ana@example.com', ...more }),
      'sent',
    );
    const copies = await copiesOf(item.id);
    expect(copies).toHaveLength(1);
    return { item, mail: copies[0], headers: await api(`message/${copies[0].ID}/headers`) };
  }
  const upload = async (name, content, alt) => ({ id: (await world.agent.upload({ name, content })).file.id, alt });
  return { deliver, upload };
}

async function bytesOf({ ID }, { PartID }) {
  return Buffer.from(await (await fetch(`http://${httpHost}/api/v1/message/${ID}/part/${PartID}`)).arrayBuffer());
}

test('a formatted mail has HTML, a plain alternative, its image in the body and its other file attached', async () => {
  const { deliver, upload } = await mailWorld();
  const [chart, report] = [png(), pdf(3_000_000)];
  const attachments = [
    await upload('chart.png', chart, 'Sales "up" <b>\r\nBcc: eve@example.com'),
    await upload('Bericht März.pdf', report),
  ];
  const body = '## News\n\n**v1** is [out](https://example.com/v1) <script>';
  const { mail } = await deliver(body, { format: 'markdown', attachments, cc: ['bo@example.com'] });
  expect(mail).toMatchObject({
    To: [{ Address: 'ana@example.com' }],
    Cc: [{ Address: 'bo@example.com' }],
    Bcc: [{ Address: 'archive@example.com' }],
    ReplyTo: [{ Name: 'Help', Address: 'help@example.com' }],
    Inline: [{ FileName: 'chart.png', ContentType: 'image/png' }],
    Attachments: [{ FileName: 'Bericht März.pdf', ContentType: 'application/pdf' }],
  });
  expect(mail.Text).toContain('v1 is out (https://example.com/v1) <script>');
  expect(mail.HTML).toContain('<strong>v1</strong>');
  expect(mail.HTML).toContain(`<img src="cid:${mail.Inline[0].ContentID}" alt="Sales &#34;up&#34; &#60;b&#62;`);
  expect(mail.HTML).not.toContain('<script>');
  expect((await bytesOf(mail, mail.Inline[0])).equals(chart)).toBe(true);
  expect((await bytesOf(mail, mail.Attachments[0])).equals(report)).toBe(true);
});

test('a plain mail stays plain beside its image, and a file can go with no text', async () => {
  const { deliver, upload } = await mailWorld();
  const { mail } = await deliver('**as is**', { attachments: [await upload('chart.png', png(), 'Sales')] });
  expect(mail).toMatchObject({ Text: '**as is**', HTML: '', Attachments: [{ FileName: 'chart.png' }] });
  const alone = await deliver('', { attachments: [await upload('notes.txt', Buffer.from('notes'))] });
  expect(alone.mail).toMatchObject({ Text: '', Attachments: [{ FileName: 'notes.txt' }] });
});

test("a reply to our own reply carries the whole thread's ids", async () => {
  const { deliver } = await mailWorld();
  const first = await deliver('On its way', { inReplyTo: 'question@customer.example' });
  expect(first.headers['In-Reply-To']).toEqual(['<question@customer.example>']);
  const { headers } = await deliver('It has shipped', { inReplyTo: first.item.id });
  expect(headers['In-Reply-To']).toEqual([`<${first.mail.MessageID}>`]);
  expect(headers.References).toEqual([`<question@customer.example> <${first.mail.MessageID}>`]);
});

test('a copy that Mailpit will not take is named, and the others get one mail', async () => {
  const { deliver } = await mailWorld();
  const { item, mail } = await deliver('hi', { bcc: ['bo@example.org'] });
  expect(item.receipt.refused).toMatchObject([{ address: 'bo@example.org' }]);
  expect(mail.Bcc).toMatchObject([{ Address: 'archive@example.com' }]);
});

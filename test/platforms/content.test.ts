import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readDiscord } from '../../infra/stand-ins/discord.ts';
import { readSlack } from '../../infra/stand-ins/slack.ts';
import { readTelegram } from '../../infra/stand-ins/telegram.ts';
import { readWhatsApp } from '../../infra/stand-ins/whatsapp.ts';
import { WINDOWS } from '../../shared/limits.ts';
import { withUploadDeadline } from '../../workers/publisher/files.ts';
import { pdf, png } from '../support/sample-files.ts';
import { attachment, CHART, CONTENT_CLAUSES, MARKDOWN, partsFor, REPORT, readFile } from './content-contract.ts';
import { never, rig } from './rig.ts';

const MIB = 1024 * 1024;
const READERS = { telegram: readTelegram, slack: readSlack, discord: readDiscord, whatsapp: readWhatsApp };
const UNKNOWN_IDS = { telegram: '999', slack: '1700000000.000100', discord: '999' };

async function sendAll({ platform, deliver }, source, fields = {}) {
  const outcomes = [];
  for (const [index, part] of (await partsFor(platform, source)).entries()) {
    outcomes.push(await deliver({ ...part, part: index + 1, ...fields }));
  }
  return outcomes;
}

describe.each(Object.keys(READERS))('%s', (platform) => {
  test.each(CONTENT_CLAUSES)('%s', async (_, clause) => {
    const { standIn, ...calls } = await rig(platform);
    const posts = await clause(calls);
    expect(standIn.posts).toMatchObject(posts);
  });

  test('readers see the styles, and no marks', async () => {
    const { standIn, ...calls } = await rig(platform);
    await sendAll(calls, { text: MARKDOWN, format: 'markdown' });
    const { text, spans } = READERS[platform](standIn.posts[0]);
    expect(text).not.toMatch(/[*_~`#>]/);
    expect(spans.map(({ style, start, end }) => `${style} ${text.slice(start, end)}`)).toEqual(
      expect.arrayContaining(['bold Faster', 'italic smaller', 'strike slower', 'code npm i']),
    );
  });

  test('readers get the bytes, names and caption, by one visible call for each part', async () => {
    const { standIn, ...calls } = await rig(platform);
    const outcomes = await sendAll(calls, {
      text: '**Q1** & <more>',
      format: 'markdown',
      attachments: [CHART, REPORT],
    });
    const alt = platform === 'slack' || platform === 'discord' ? CHART.alt : undefined;
    expect(standIn.posts.flatMap(({ files }) => files)).toMatchObject([
      { sha256: CHART.sha256, shownAs: 'image', alt },
      { sha256: REPORT.sha256, shownAs: 'file', name: REPORT.name },
    ]);
    expect(READERS[platform](standIn.posts[0])).toMatchObject({
      text: 'Q1 & <more>',
      spans: [{ style: 'bold', start: 0, end: 2 }],
    });
    expect(standIn.requests.filter(({ posting }) => posting)).toHaveLength(outcomes.length);
  });

  test('a reply is tied to its parent, and is refused where the platform says that it has gone', async () => {
    const { standIn, deliver } = await rig(platform, { missingThreads: [UNKNOWN_IDS.slack] });
    const { messageId } = (await deliver()).receipt;
    await deliver({ replyTo: { messageId }, revision: 2 });
    expect(standIn.posts[1][platform === 'slack' ? 'threadId' : 'replyTo']).toBe(messageId);
    if (!UNKNOWN_IDS[platform]) return;
    expect(await deliver({ replyTo: { messageId: UNKNOWN_IDS[platform] }, revision: 3 })).toEqual({
      kind: 'refused',
      cause: expect.stringMatching(/message that it answers|Slack message 1700000000.000100 is not in/),
    });
    expect(standIn.posts).toHaveLength(2);
  });

  test('previews are off unless the revision asks', async () => {
    const { standIn, deliver } = await rig(platform);
    await deliver();
    await deliver({ linkPreview: true, revision: 2 });
    const previews = {
      telegram: (body) => !body.link_preview_options.is_disabled,
      slack: (body) => body.unfurl_links === 'true',
      discord: (body) => (body.flags & 4) === 0,
      whatsapp: (body) => body.text.preview_url,
    };
    expect(standIn.requests.map(({ body }) => previews[platform](body))).toEqual([false, true]);
  });

  test('an upload that breaks off is not sent, and a lost answer after a whole one is unknown', async () => {
    const { standIn, deliver } = await rig(platform);
    async function* breaksOff() {
      yield Buffer.alloc(1000);
      throw new Error('The store went away.');
    }
    expect((await deliver({ files: [REPORT] }, breaksOff)).kind).toBe('not_sent');
    expect(standIn.posts).toEqual([]);
    standIn.failNext({ kind: 'reset', stored: true });
    expect((await deliver({ files: [REPORT] })).kind).toBe('unknown');
    expect(standIn.posts).toHaveLength(1);
  });
});

test.each(['telegram', 'discord'])(
  '%s: an upload that outlasts its deadline is not sent, then or later',
  async (platform) => {
    const { standIn, adapter, post, send } = await rig(platform);
    const deadline = new AbortController();
    let resume = () => {};
    async function* stalls(file) {
      for await (const piece of readFile(file)) {
        yield piece;
        if (deadline.signal.aborted) continue;
        await new Promise<void>((resolve) => {
          resume = resolve;
          deadline.abort();
        });
      }
    }
    const outcome = await adapter.send(post({ files: [REPORT] }), deadline.signal, { readFile: stalls });
    expect(outcome).toEqual({ kind: 'not_sent', cause: expect.stringContaining('the upload did not finish') });
    resume();
    await send({ text: 'next', part: 2 });
    expect(standIn.posts).toMatchObject([{ text: 'next' }]);
  },
);

test('nobody is pinged on Slack or Discord unless the revision asks', async () => {
  const [slack, discord] = [await rig('slack'), await rig('discord')];
  for (const [revision, mentions] of [undefined, true].entries()) {
    expect((await slack.deliver({ text: '<!here> <@U1> <b>', mentions })).receipt.altered).toBeUndefined();
    await discord.deliver({ text: '@everyone', mentions, revision });
  }
  expect(slack.standIn.posts.map(({ text }) => text)).toEqual(['<!here> <@U1> <b>', '@here @U1 <b>']);
  expect(discord.standIn.posts.map(({ message }) => message.mention_everyone)).toEqual([false, true]);
});

test('an @name on Telegram is a link to its profile, and no mention, unless the revision asks', async () => {
  const { standIn, ...calls } = await rig('telegram');
  const text = '😀 @example_news, news@example.com https://example.com/@example_news';
  const link = { type: 'text_link', offset: 3, length: 13, url: 'tg://resolve?domain=example_news' };
  const outcomes = [
    await calls.deliver({ text }),
    await calls.deliver({ text, mentions: true }),
    ...(await sendAll(calls, { text: '`@example_news`', format: 'markdown' })),
  ];
  expect(outcomes.map(({ receipt }) => receipt.altered)).toEqual([undefined, undefined, undefined]);
  const code = { type: 'code', offset: 0, length: 13 };
  expect(standIn.posts.map(({ message }) => message.entities)).toEqual([[link], undefined, [code]]);
});

test('a call is given a slow link’s time for its files, and ends well within a claim', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const call = withUploadDeadline({ windows: WINDOWS }, [{ bytes: 25 * MIB }], never(), async (signal) => {
    const began = Date.now();
    await once(signal, 'abort');
    return Date.now() - began;
  });
  await vi.runAllTimersAsync();
  expect(await call).toBeGreaterThan(((25 * 1024) / 100) * 1000);
  expect(await call).toBeLessThan(WINDOWS.silenceMs / 2);
});

test('formatting that Telegram drops, or a caption that it changes, is an alteration', async () => {
  const { deliver } = await rig('telegram');
  const markup = Array.from({ length: 101 }, (_, n) => ({ type: 'bold', offset: 2 * n, length: 1 }));
  expect((await deliver({ text: 'a '.repeat(101), markup })).receipt.altered).toBe(true);
  expect((await deliver({ text: 'a\tb', files: [CHART] })).receipt.altered).toBe(true);
});

test('a link that Slack echoes with another address is an alteration', async () => {
  const { standIn, ...calls } = await rig('slack');
  const postMessage = standIn.methods['chat.postMessage'];
  standIn.methods['chat.postMessage'] = (request, response) =>
    postMessage({ ...request, body: { ...request.body, blocks: request.body.blocks.replace('b=1', 'b=2') } }, response);
  expect(await sendAll(calls, { text: MARKDOWN, format: 'markdown' })).toMatchObject([{ receipt: { altered: true } }]);
});

test('an image that Telegram would refuse as a photo goes as a document', async () => {
  const { standIn, ...calls } = await rig('telegram');
  const attachments = [attachment('strip.png', png(210, 10)), REPORT, attachment('banner.png', png(200, 10))];
  const outcomes = await sendAll(calls, { text: 'Three files', attachments });
  expect(outcomes.map(({ receipt }) => receipt.messageIds)).toEqual([['1', '2'], undefined]);
  expect(standIn.posts.map(({ text, files }) => [text, files[0].shownAs])).toEqual([
    ['', 'file'],
    ['Three files', 'file'],
    ['', 'image'],
  ]);
});

describe('files on Slack', () => {
  test('go to a member by the direct-message channel, with a plain caption as it is, once shared', async () => {
    const { standIn, deliver } = await rig('slack', { shareLag: 1 });
    const { receipt } = await deliver({ chatId: 'U0123', text: '*not bold*', files: [CHART] });
    expect(standIn.posts).toMatchObject([{ chatId: 'D0123', messageId: receipt.messageId }]);
    expect(readSlack(standIn.posts[0])).toEqual({ text: '*not bold*', spans: [] });
  });

  test('are unknown when the share cannot be seen, whatever the reason', async () => {
    const { standIn, adapter, post } = await rig('slack');
    const withFile = post({ files: [CHART] });
    const { prepared } = await adapter.prepare(withFile, never(), readFile);
    const deadline = new AbortController();
    standIn.failNext({ kind: 'rate-limit' }, 'files.info');
    standIn.failWith(({ method }) => void (method === 'files.info' && deadline.abort()));
    expect((await adapter.send(withFile, deadline.signal, { readFile, prepared })).kind).toBe('unknown');
  });

  test('are refused, before anything shows, for an app without the scopes', async () => {
    const { standIn, deliver } = await rig('slack');
    const refused = { kind: 'refused', cause: expect.stringContaining('files:write, files:read') };
    standIn.failNext({ kind: 'error', name: 'missing_scope' }, 'files.getUploadURLExternal');
    expect(await deliver({ files: [CHART] })).toEqual(refused);
    const getUrl = standIn.methods['files.getUploadURLExternal'];
    standIn.methods['files.getUploadURLExternal'] = (...call) => ({
      ...getUrl(...call),
      headers: { 'x-oauth-scopes': 'chat:write,files:write' },
    });
    expect(await deliver({ files: [CHART] })).toEqual(refused);
    expect(standIn.posts).toEqual([]);
  });
});

describe('the layout of files', () => {
  const sized = (file, mebibytes) => ({ ...file, bytes: mebibytes * MIB });
  const document = attachment('a.pdf', pdf());

  test.each([
    ['telegram', 'a'.repeat(1024), [CHART, CHART], ['text+2']],
    ['telegram', 'a'.repeat(1025), [CHART, document], ['text+0', '+1', '+1']],
    ['telegram', '', [sized(document, 20), sized(document, 6)], ['+1', '+1']],
    ['slack', 'See example.com', [CHART, document], ['text+0', '+2']],
    ['discord', 'a '.repeat(1200), Array(3).fill(sized(document, 9)), ['text+0', 'text+2', '+1']],
    ['whatsapp', 'a', [CHART, CHART], ['text+1', '+1']],
    ['whatsapp', 'a', [{ ...document, type: 'audio/mpeg' }], ['text+0', '+1']],
  ])('%s, case %#', async (platform, text, attachments, expected) => {
    const parts = await partsFor(platform, { text, attachments });
    expect(parts.map((part) => `${part.text && 'text'}+${part.files?.length ?? 0}`)).toEqual(expected);
    expect(parts.map((part) => part.text).join('')).toBe(text);
  });

  test.each([
    ['discord', sized(document, 11), /"a.pdf".* \(10 MiB\)/],
    ['discord', { ...CHART, alt: 'a'.repeat(1025) }, /alt text.* 1024/],
    ['slack', { ...CHART, alt: 'a'.repeat(1001) }, /alt text.* 1000/],
    ['whatsapp', sized(CHART, 6), /image.* \(5 MiB\)/],
    ['whatsapp', { ...document, type: 'application/zip' }, /application\/zip, and only JPEG/],
  ])('%s refuses what it cannot take, with its limit, case %#', async (platform, file, message) => {
    await expect(partsFor(platform, { text: 'a', attachments: [file] })).rejects.toThrow(message);
  });
});

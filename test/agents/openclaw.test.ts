// The built plugin, with the documented settings, under a host that calls its hooks as OpenClaw does.
// `npm run check:openclaw` runs it under the real one.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { bundlePlugin } from '../../scripts/bundle.ts';
import { png } from '../support/sample-files.ts';
import { removeFolder } from '../support/scratch-folder.ts';
import { CHAT, eventually, SLACK_CHANNEL } from '../support/world.ts';
import { deadUrl, idIn, serve, snippets, startAgentWorld } from './connect.ts';

const documented = JSON.parse(snippets('existing-programs.md', 'OpenClaw')[0]).plugins;
const TURN = { agentId: 'main', channelId: '4242', requester: { channel: 'telegram' } };
const CHART_URL = 'https://example.com/sales.png';
const scratch = mkdtempSync(join(tmpdir(), 'ethos-plugin-'));
const read = (file) => JSON.parse(readFileSync(join(scratch, 'openclaw', file), 'utf8'));
let plugin;

beforeAll(async () => {
  plugin = (await import(join(await bundlePlugin(scratch), read('package.json').openclaw.extensions[0]))).default;
});
afterAll(() => removeFolder(scratch));

function load(settings) {
  const hooks = {};
  const tools = {};
  const warnings = [];
  const [services, told, woken] = [[], [], []];
  plugin.register({
    registerService: (service) => services.push(service),
    runtime: {
      media: {
        async loadWebMedia(url, options) {
          expect(options).toEqual({ maxBytes: 25 * 1024 * 1024, optimizeImages: false, localRoots: [] });
          if (url !== CHART_URL) throw new Error('Blocked hostname or private/internal/special-use IP address');
          return { buffer: png(7), fileName: 'sales.png' };
        },
      },
      system: {
        enqueueSystemEvent: (text, { sessionKey }) => told.push([sessionKey, text]),
        requestHeartbeat: ({ sessionKey }) => woken.push(sessionKey),
      },
    },
    pluginConfig: { ...documented.entries[plugin.id].config, timeoutMs: 0, ...settings },
    logger: { warn: (line) => warnings.push(line) },
    on: (name, hook) => Object.assign(hooks, { [name]: hook }),
    registerTool: (create, { name }) => Object.assign(tools, { [name]: create }),
  });
  const call = (toolName, params, context = TURN) =>
    hooks.before_tool_call({ toolName, params, toolCallId: 'c1' }, context);
  const send = (params, context) =>
    call('message', { action: 'send', channel: 'telegram', target: CHAT, message: 'hello', ...params }, context);
  const sending = (event, context) =>
    hooks.message_sending({ to: CHAT, content: 'hello', ...event }, { channelId: 'telegram', ...context });
  return { hooks, tools, warnings, call, send, sending, services, told, woken };
}

async function loaded(settings, options) {
  const world = await startAgentWorld(options);
  return { world, ...load({ ...world.connection, ...settings }) };
}

test('the manifest declares the documented path, the documented settings and every tool', () => {
  const { id, contracts, configSchema } = read('openclaw.plugin.json');
  expect(documented.load.paths[0]).toMatch(/ethos-outbox\/dist\/openclaw$/);
  expect(Object.keys(configSchema.properties)).toEqual(
    expect.arrayContaining(Object.keys(documented.entries[id].config)),
  );
  expect(contracts.tools).toEqual(Object.keys(load({}).tools));
});

describe('the message tool', () => {
  test('is blocked with a receipt, our bot posts the text, and the agent can look it up', async () => {
    const { world, send, tools } = await loaded();
    const verdict = await send({ message: '**as is** <x>', media: '', silent: false, attachments: [] });
    expect(verdict).toEqual({ block: true, blockReason: expect.stringMatching(/^Queued for approval.*NOT sent/) });
    await world.until(await world.approve(await world.waiting()), 'sent');
    expect(world.telegram.posts).toMatchObject([{ chatId: CHAT, text: '**as is** <x>' }]);
    const shown = await tools.held_drafts(TURN).execute('c2', { action: 'show', id: idIn(verdict.blockReason) });
    expect(shown.content[0].text).toContain('Message sent');
  });

  test("understands OpenClaw's ways to write a chat", async () => {
    const { world, send } = await loaded();
    const cases = [
      [
        { channel: undefined, target: `tg:${CHAT}:topic:42` },
        { chatId: CHAT, threadId: '42' },
      ],
      [
        { channel: undefined, target: '-1005' },
        { platform: 'telegram', chatId: '-1005' },
      ],
      [{ action: 'Send', channel: 'Telegram', target: 'telegram:group:-1006' }, { chatId: '-1006' }],
      [{ target: undefined, to: '-1007' }, { chatId: '-1007' }],
      [
        { action: 'reply', channel: 'slack', target: `channel:${SLACK_CHANNEL}`, replyTo: '1700000000.000100' },
        { platform: 'slack', chatId: SLACK_CHANNEL, threadId: '1700000000.000100' },
      ],
    ];
    for (const [params, item] of cases)
      expect(await world.item({ id: idIn((await send(params)).blockReason) })).toMatchObject(item);
  });

  test('a broadcast is one draft per recipient, or none at all', async () => {
    const { world, send } = await loaded(
      {},
      { files: { 'messaging.json': '{"writer":["telegram:-1001","telegram:-1002"]}' } },
    );
    const broadcast = (...targets) => send({ action: 'broadcast', target: undefined, targets });
    expect((await broadcast('-1001', '-1003')).blockReason).toMatch(/nothing was queued for anyone.*-1003: Target/s);
    expect(await world.items()).toEqual([]);
    await broadcast('-1001', '-1002', 'telegram:-1001');
    expect((await world.items()).map(({ chatId }) => chatId).sort()).toEqual(['-1001', '-1002']);
  });

  test('media and a quoted reply are held with the draft, by the backstop too', async () => {
    const { world, send, sending } = await loaded({ files: [scratch] });
    writeFileSync(join(scratch, 'chart.png'), png());
    const held = async (params) => {
      const id = idIn((await send(params)).blockReason);
      return (await world.items()).find((item) => item.id === id);
    };
    expect(
      await held({
        media: 'chart.png',
        attachments: [{ media: `data:image/png;base64,${png(9).toString('base64')}`, name: 'b.png' }],
      }),
    ).toMatchObject({
      attachments: [
        { name: 'chart.png', width: 4 },
        { name: 'b.png', width: 9 },
      ],
    });
    expect(await held({ action: 'upload-file', message: '', buffer: 'aGk=', filename: 'a.txt' })).toMatchObject({
      attachments: [{ name: 'a.txt', bytes: 2 }],
    });
    expect(await held({ mediaUrls: ['chart.png', CHART_URL] })).toMatchObject({
      attachments: [{ name: 'chart.png' }, { name: 'sales.png', width: 7 }],
    });
    expect(await held({ replyTo: 7, quoteText: 'When?' })).toMatchObject({ inReplyTo: '7', context: 'When?' });
    const { cancelReason } = await sending({
      replyToId: 8,
      metadata: { mediaUrls: [join(scratch, 'chart.png'), CHART_URL] },
    });
    expect(await world.item({ id: idIn(cancelReason) })).toMatchObject({
      inReplyTo: '8',
      attachments: [{ name: 'chart.png' }, { name: 'sales.png' }],
    });
  });

  test('what a draft cannot carry is blocked whole, with the reason', async () => {
    const { world, send } = await loaded();
    const cases = [
      [{ media: 'a.png' }, 'not a readable file under ~/.openclaw/workspace'],
      [{ media: `${world.url}/healthz` }, 'OpenClaw could not load the media (Blocked'],
      [{ media: 'ftp://example.com/a.png' }, 'fetches no address'],
      [{ attachments: [{ name: 'a.png' }] }, 'each with its "media"'],
      [{ presentation: { blocks: [] } }, '"presentation"'],
      [{ message: 'See:\nMEDIA:a.png' }, 'MEDIA:'],
      [{ message: ['a', 'b'] }, 'one "message"'],
      [{ action: 'sticker' }, 'sticker'],
      [{ action: undefined }, 'no action'],
      [{ channel: 'signal' }, 'cannot post to signal'],
      [{ channel: 'slack', target: undefined }, '0 recipients'],
      [{ target: '4242', to: CHAT }, '2 recipients'],
      [{ action: 'broadcast', channel: 'all' }, 'names no channel'],
      [{ dryRun: true }, "would wait for a person's approval"],
    ];
    for (const [params, reason] of cases)
      expect(await send(params)).toEqual({ block: true, blockReason: expect.stringContaining(reason) });
    expect(await world.items()).toEqual([]);
  });

  test("the turn's own chat, a read and an exempt agent are left to OpenClaw", async () => {
    const { send } = load({ url: await deadUrl(), key: 'any', exemptAgents: ['Free'] });
    for (const params of [{ target: 'telegram:4242', media: 'a.png' }, { target: '', channel: '' }, { action: 'read' }])
      expect(await send(params)).toBeUndefined();
    expect(await send({}, { agentId: 'free' })).toBeUndefined();

    const discord = { ...TURN, requester: { channel: 'discord' } };
    expect((await send({ channel: 'discord', target: '4242', threadId: '99' }, discord)).block).toBe(true);
    expect((await send({ channel: 'discord', target: '4242' })).block).toBe(true);
    expect((await send({ target: undefined }, { agentId: 'main' })).block).toBe(true);
  });

  test('with a host key, each agent sends as its personality', async () => {
    const world = await startAgentWorld();
    const { send } = load({ url: world.url, key: await world.key('host'), personalities: { main: 'writer' } });
    expect((await send({}, { agentId: 'unlisted' })).blockReason).toContain('must say which personality');
    await send({});
    expect(await world.items()).toMatchObject([{ personalityId: 'writer' }]);
  });
});

test.each([
  ['sessions_send', { message: 'hi' }, 'sessions_send'],
  ['Send_Mail', { to: 'ops@example.com' }, 'send_mail'],
  ['message', { action: 'poll', channel: 'telegram', target: CHAT }, 'message.poll'],
])('%s %j runs once it is approved', async (toolName, params, tool) => {
  const { world, call, hooks } = await loaded({ extraTools: ['send_mail'] });
  expect(await call('read', {})).toBeUndefined();
  expect((await call(toolName, params)).blockReason).toContain(`${tool} has NOT run`);
  const item = await world.approve(await world.waiting());
  expect(await call(toolName, params)).toEqual({ params });
  await hooks.after_tool_call({ toolName, params, toolCallId: 'c1' });
  expect((await world.item(item)).state).toBe('sent');
  expect((await call(toolName, params)).block).toBe(true);
});

test('a call of an unlocked tool whose turn is aborted is recorded as cancelled', async () => {
  const { world, call } = await loaded();
  await world.unlock('sessions_send');
  const turn = new AbortController();
  expect(await call('sessions_send', {}, { ...TURN, abortSignal: turn.signal })).toEqual({ params: {} });
  turn.abort();
  await world.until((await world.items())[0], { state: 'sent', failureReason: expect.stringContaining('cancelled') });
});

describe('the backstop', () => {
  test('lets a reply through, and queues what another session sends to the same chat', async () => {
    const { world, hooks, sending, warnings } = await loaded();
    hooks.message_received(
      {},
      { channelId: 'telegram', conversationId: `telegram:${CHAT}`, sessionKey: 'agent:main:main' },
    );
    expect(await sending({}, { sessionKey: 'agent:main:main' })).toBeUndefined();
    expect(await sending({}, {})).toBeUndefined();
    expect(await sending({}, { sessionKey: 'agent:main:cron:1' })).toMatchObject({ cancel: true });
    expect(warnings).toEqual([expect.stringContaining((await world.waiting()).id)]);
  });

  test("cancels unreadable media and OpenClaw's error notice, and makes a draft of neither", async () => {
    const { world, sending } = await loaded();
    expect(await sending({ metadata: { mediaUrls: ['a.png'] } })).toMatchObject({ cancel: true });
    expect(await sending({ content: "⚠️ OpenClaw couldn't produce or deliver a reply." })).toMatchObject({
      cancel: true,
    });
    expect(await world.items()).toEqual([]);
  });

  test('lets through what the tool hook did, once, and only until that call ends', async () => {
    const { send, sending, hooks } = await loaded({ gateActions: ['send'] });
    expect([await send({ action: 'reply' }), await sending()]).toEqual([undefined, undefined]);
    expect(await sending()).toMatchObject({ cancel: true });
    await send({ action: 'reply' });
    await hooks.after_tool_call({ toolName: 'message', toolCallId: 'c1' });
    expect(await sending()).toMatchObject({ cancel: true });
  });

  test('cancels in time when the outbox is silent', async () => {
    const { sending } = load({ url: (await serve(() => {})).url, key: 'any' });
    expect(await sending()).toEqual({ cancel: true, cancelReason: expect.stringContaining('not answered') });
  });
});

test.each([
  [{}, 'Gateway not active'],
  [{ url: 'not a URL' }, 'must start with http'],
  [{ key: '' }, 'is not set'],
])('with no outbox and the settings %j, every way out is closed', async (settings, reason) => {
  const { send, call, sending } = load({ url: await deadUrl(), key: 'any', ...settings });
  const blocked = { block: true, blockReason: expect.stringContaining(reason) };
  expect([await send({}), await call('sessions_send', {})]).toEqual([blocked, blocked]);
  expect(await sending()).toEqual({ cancel: true, cancelReason: expect.stringContaining(reason) });
  expect(await sending({ to: undefined })).toMatchObject({ cancel: true });
});

test('an outcome wakes the session that asked, once, also after a restart; an edited call is refused with its arguments', async () => {
  const { world, send, call, services, told, woken } = await loaded();
  const [service] = services;
  onTestFinished(() => service.stop());
  const turn = { ...TURN, sessionKey: 'agent:main:telegram:4242' };
  const asked = { sessionKey: 'agent:other:main', message: 'hi', urgent: true };
  const draft = idIn((await send({}, turn)).blockReason);
  const id = idIn((await call('sessions_send', asked, turn)).blockReason);

  service.start({ stateDir: scratch });
  await world.person.decide({ id: (await world.draft('by another program')).id, decision: 'reject' });
  await world.person.decide({ id: draft, decision: 'request-change', reason: 'shorter' });
  await eventually(() => expect(told).toHaveLength(1));
  await service.stop();
  const edited = { message: 'hello', sessionKey: asked.sessionKey };
  await world.approve((await world.person.edit({ id, arguments: edited })).item);
  service.start({ stateDir: scratch });
  await eventually(() => expect(woken).toEqual([turn.sessionKey, turn.sessionKey]));
  expect(told.map(([, text]) => text)).toEqual([
    expect.stringContaining('shorter'),
    expect.stringContaining('call again'),
  ]);

  expect(await call('sessions_send', asked, turn)).toEqual({
    block: true,
    blockReason: expect.stringContaining(JSON.stringify(edited)),
  });
  expect(await call('sessions_send', edited, turn)).toEqual({ params: edited });
});

import { expect, test } from 'vitest';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { bot, CHAT, GATED, SLACK_CHANNEL, startWorld, UNGATED } from '../support/world.ts';

const POLICY = 'personalities/writer/config.yaml';
const hello = { platform: 'telegram', target: CHAT, body: 'hello' };
const asHost = (world) => world.as({ name: 'key:host', role: 'host' });

async function expectRefusal(world, proposal, code, message) {
  await expect(proposal).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  expect((await world.person.list({ state: 'all' })).items).toEqual([]);
}

test('a gated draft waits, and the model is told that it was not sent', async () => {
  const world = await startWorld();
  const { item, message } = await world.agent.propose(hello);
  expect(item.id).toMatch(/^obx_[0-9a-f]{16}$/);
  expect(message).toBe(
    `Queued for approval (${item.id}, revision 1). NOT sent. Nothing reached telegram:${CHAT} — a human has to approve it first, so do not tell anyone it was sent.`,
  );
  expect(world.telegram.posts).toEqual([]);
});

test.each([
  ['an unknown platform', { platform: 'telgram' }, 'INVALID_INPUT', `Expected one of: ${PLATFORMS.join(', ')}.`],
  ['empty text', { body: '' }, 'INVALID_INPUT', 'empty'],
  ['blank text', { body: ' \n\t' }, 'INVALID_INPUT', 'white space'],
  ['a cut emoji', { body: 'a\ud83d' }, 'INVALID_INPUT', 'lone surrogate'],
  ['text past 64 KiB', { body: 'é'.repeat(32_769) }, 'TOO_LARGE', '65538 bytes'],
  ['a part that would be blank', { body: `a${' '.repeat(9000)}b` }, 'INVALID_INPUT', 'white space'],
  ['a Slack channel name', { platform: 'slack', target: '#general' }, 'INVALID_INPUT', 'id'],
  ['a misspelt field', { threadId: '7' }, 'INVALID_INPUT', 'threadId'],
  ['a longer deadline', { expiresInSeconds: 8 * 86_400 }, 'INVALID_INPUT', 'only shorten'],
  [
    'a platform with no bot',
    { platform: 'email', target: 'a@example.com' },
    'INVALID_INPUT',
    'No email bot is bound to personality "writer"',
  ],
  ["another platform's bot", { bot: 'sl' }, 'INVALID_INPUT', 'Bound: tg'],
  ['an origin from an agent', { origin: `telegram:${CHAT}` }, 'FORBIDDEN', 'host key'],
  ['a personality from an agent', { personality: 'writer' }, 'FORBIDDEN', 'host key'],
  ['a watcher', { source: 'watcher' }, 'FORBIDDEN', 'wake'],
])('%s is refused, and nothing is stored', async (_name, change, code, message) => {
  const world = await startWorld({ roles: [] });
  await expectRefusal(world, world.agent.propose({ ...hello, ...change }), code, message);
});

test.each([
  [undefined, 'none'],
  ['{"other":["*"]}', 'none'],
  ['{"writer":["slack:*","telegram:5"]}', 'slack:*, telegram:5'],
])('the allowlist %s refuses the target, before any exemption', async (file, allowed) => {
  const settings = { 'channel_filter.telegram.ownerUserId': '4242' };
  const world = await startWorld({ roles: [], settings, files: { 'messaging.json': file } });
  const message = `Target "telegram:4242" is not in the personality's allowed messaging targets. Allowed: ${allowed}`;
  await expectRefusal(world, world.agent.propose({ ...hello, target: '4242' }), 'TARGET_NOT_ALLOWED', message);
});

test('with two bound bots the sender must be named, and only that bot posts', async () => {
  const world = await startWorld({
    settings: ({ telegram }) => bot('telegram.bots.1', 'second', 'writer', { token: '222:two', apiRoot: telegram.url }),
  });
  await expectRefusal(
    world,
    world.agent.propose(hello),
    'INVALID_INPUT',
    'Ambiguous sender: 2 telegram bots are bound to personality "writer"',
  );
  await world.until(await world.approved('hello', { bot: 'second' }), 'sent');
  expect(world.telegram.posts).toMatchObject([{ token: '222:two' }]);
});

test.each([
  ['an ungated personality', { files: { [POLICY]: UNGATED } }, {}, 'not-gated'],
  [
    'a platform outside the policy',
    { files: { [POLICY]: `${GATED}outbound_policy.channels: slack\n` } },
    {},
    'not-gated',
  ],
  ["the turn's own chat", {}, { origin: `telegram:${CHAT}` }, 'own-chat'],
  [
    "the owner's chat",
    { settings: { 'channel_filter.telegram.ownerUserId': '4242' } },
    { target: '4242' },
    'owner-chat',
  ],
])('%s is sent at once, and recorded as decided by policy', async (_name, options, change, rule) => {
  const world = await startWorld({ ...options, roles: ['publisher'] });
  const draft = { ...hello, personality: 'writer', ...change };
  expect(await asHost(world).check(draft)).toMatchObject({ action: 'direct', rule });
  const { item, message } = await asHost(world).propose(draft);
  expect(message.split('\nLink: ')[0]).toBe(`Message sent to telegram:${draft.target}`);
  expect(world.telegram.posts).toHaveLength(1);
  expect((await world.person.history({ id: item.id })).rows).toMatchObject([
    { code: 'outbox.auto', decidedBy: 'policy', rule },
  ]);
});

test('a turn in another chat is not exempt', async () => {
  const world = await startWorld({ roles: [] });
  const { item } = await asHost(world).propose({ ...hello, personality: 'writer', origin: `slack:${CHAT}` });
  expect(item.state).toBe('awaiting_approval');
});

test('a direct send fails when no live host holds the bot, also after one has stopped', async () => {
  const world = await startWorld({ files: { [POLICY]: UNGATED } });
  await world.gateway.stop();
  await expectRefusal(
    world,
    world.agent.propose(hello),
    'GATEWAY_NOT_ACTIVE',
    'Gateway not active — send_message requires gateway mode',
  );
  expect(await world.agent.check(hello)).toMatchObject({ action: 'refuse', code: 'GATEWAY_NOT_ACTIVE' });
});

test('a direct send never says "sent" before the platform does', async () => {
  const world = await startWorld({ files: { [POLICY]: UNGATED }, windows: { directWaitMs: 100 } });
  let answer;
  world.telegram.failNext({ kind: 'delay', until: new Promise((resolve) => (answer = resolve)) });
  const { item, message } = await world.agent.propose(hello);
  expect(message).toMatch(/^Accepted .* NOT yet sent\. .* do not send it again\.$/);
  answer();
  await world.until(item, 'sent');
});

test('a direct send that the platform refuses says so', async () => {
  const world = await startWorld({ files: { [POLICY]: UNGATED } });
  world.telegram.failNext({ kind: 'error' });
  expect((await world.agent.propose(hello)).message).toMatch(/^NOT sent .*chat not found/);
});

test('a personality with no folder is gated', async () => {
  const world = await startWorld({ files: { [POLICY]: undefined } });
  expect((await world.draft()).state).toBe('awaiting_approval');
});

test('a gate that has been seen stays shut through an emptied file, until the file says false', async () => {
  const world = await startWorld();
  await world.write(POLICY, '');
  expect((await world.draft('one')).state).toBe('awaiting_approval');
  expect((await world.ethos(['personality', 'show', 'writer'])).stdout).toContain('Publishing: approval required');
  await world.write(POLICY, UNGATED);
  expect((await world.draft('two')).state).toBe('sent');
});

test.each([
  [POLICY, 'outbound_policy.approve_before_send: maybe\n', GATED],
  ['messaging.json', '{"writer":', '{"writer":["*"]}'],
])('while %s is broken, drafts are refused and approved posts wait', async (file, broken, mended) => {
  const world = await startWorld();
  const item = await world.draft('before', { platform: 'slack', target: SLACK_CHANNEL });
  await world.write(file, broken);
  await expect(world.draft()).rejects.toMatchObject({ code: 'CONFIG_BROKEN', message: expect.stringContaining(file) });
  await world.approve(item);
  await world.until(item, { state: 'approved', delayReason: expect.stringContaining(file) });
  expect(world.slack.posts).toEqual([]);
  await world.write(file, mended);
  await world.until(item, 'sent');
});

test('past the pending limit a new draft is refused, and a repeat is not', async () => {
  const world = await startWorld({ roles: [], settings: { 'limits.pendingPerPersonality': 1 } });
  const first = await world.draft('one');
  await expect(world.draft('two')).rejects.toMatchObject({ code: 'TOO_MANY_PENDING' });
  expect((await world.draft('one')).id).toBe(first.id);
});

test('check says that a draft would be queued, and stores nothing', async () => {
  const world = await startWorld({ roles: [] });
  expect(await world.agent.check({ platform: 'telegram', target: CHAT })).toMatchObject({
    action: 'queue',
    botKey: 'tg',
  });
  expect(await world.agent.check({ ...hello, source: 'watcher' })).toMatchObject({
    action: 'refuse',
    message: expect.stringContaining('wake'),
  });
  expect((await world.person.audit({})).rows).toEqual([]);
});

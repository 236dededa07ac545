import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { telegramResult } from '../../infra/stand-ins/telegram.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { examine } from '../../surfaces/cli/doctor/doctor.ts';
import { reportOf } from '../../surfaces/cli/doctor/report.ts';
import { freePort } from '../support/free-port.ts';
import { startRedisServer } from '../support/redis-server.ts';
import { bot, CHAT, GATED, SLACK_CHANNEL, startWorld, TELEGRAM_TOKEN, UNGATED } from '../support/world.ts';

const OWNER = { 'channel_filter.telegram.ownerUserId': '4242' };
const WRITER = 'personalities/writer/config.yaml';
const allowing = (...targets) => ({ 'messaging.json': JSON.stringify({ writer: targets }) });

/** Each finding as `level: message | fix`. */
async function report(env, timeoutMs) {
  return (await examine(env, timeoutMs)).map(({ level, message, fix }) => `${level}: ${message} | ${fix}`).join('\n');
}

test('a sound set-up exits 0, and nothing is posted', async () => {
  const world = await startWorld({
    settings: { 'notify.owner': 'telegram:4242', 'notify.escalateTo': 'slack:U0SECOND' },
    files: allowing(`telegram:${CHAT}`, `slack:${SLACK_CHANNEL}`),
    windows: { heartbeatMs: 100 },
  });
  const { code, json } = await world.ethos(['doctor', '--json']);
  expect(json.findings.filter(({ level }) => level === 'error')).toEqual([]);
  expect([code, json.ok]).toEqual([0, true]);
  expect(json.findings.map(({ message }) => message)).toEqual(
    expect.arrayContaining([
      'tg signs in to telegram as @stand_in_123456_bot.',
      `sl can see slack:${SLACK_CHANNEL}.`,
      'The owner, telegram:4242, is known to tg.',
      'The second contact, slack:U0SECOND, is known to sl.',
      'Every live host has the policy of this directory.',
    ]),
  );
  expect([...world.telegram.posts, ...world.slack.posts]).toEqual([]);

  const healthy = json.findings.filter(({ level }) => level !== 'warning');
  expect(reportOf(healthy)).toMatch(/^(ok {2}.*\n){4,9}\n0 errors, 0 warnings\..*$/);
  expect(reportOf(healthy)).toMatch(/^ok +storage +[\d.]+ \w+ in memory.*no backup yet/m);
  expect(reportOf(healthy, { verbose: true })).toContain('a2a_send');
});

test('a bad token exits 1 with a fix, and the token is not shown', async () => {
  const world = await startWorld({ roles: [] });
  world.telegram.failWith(() => ({ kind: 'bad-token' }));
  const [text, { code, json }] = await Promise.all([world.ethos(['doctor']), world.ethos(['doctor', '--json'])]);
  expect([text.code, code, json.ok, json.error.code]).toEqual([1, 1, false, 'UNHEALTHY']);
  expect(text.stdout).toMatch(/error +tg cannot sign in: .*@BotFather.*\n +Fix: Check its credentials/);
  expect(text.stdout + JSON.stringify(json)).not.toContain(TELEGRAM_TOKEN);
});

test('it goes on past a dead Redis, a silent platform and a broken file', async () => {
  const world = await startWorld({
    roles: [],
    files: { 'personalities/other/config.yaml': 'outbound_policy.chanels: x' },
  });
  world.telegram.failWith(() => ({ kind: 'silence' }));
  const text = await report({ ...world.env, REDIS_URL: `redis://127.0.0.1:${await freePort()}` }, 1500);
  expect(text).toMatch(/^error: personalities\/other\/config.yaml:1/m);
  expect(text).toMatch(/^error: .*Redis at 127.0.0.1.*were not checked/m);
  expect(text).toContain('error: tg cannot sign in: Telegram did not answer in time');
  expect(text).toContain('a2a_send');
});

test('a Redis that may lose data is an error, or a warning once accepted, and the fleet is still read', async () => {
  const redis = await startRedisServer({ args: ['--appendonly', 'no'] });
  onTestFinished(() => redis.stop());
  const world = await startWorld({ roles: [] });
  const env = { ...world.env, REDIS_URL: redis.url };
  expect(await report(env)).toMatch(/^error: appendonly is off.*appendonly yes[\s\S]*No host is running/m);
  expect(await report({ ...env, REDIS_ALLOW_VOLATILE: '1' })).toMatch(/^warning: appendonly is off/m);
});

test('a missing state directory is named and not created', async () => {
  const stateDir = join((await startWorld({ roles: [] })).stateDir, 'typo');
  expect(await report({ ETHOS_STATE_DIR: stateDir })).toContain('does not exist. | Run `ethos init`');
  expect(existsSync(stateDir)).toBe(false);
});

test('a person whom a bot can write to counts as an owner', async () => {
  const world = await startWorld({ roles: [] });
  expect(await report(world.env)).toContain('There is no owner');
  await world.person.setPerson({ name: 'Ann', ways: ['telegram:4242'] });
  expect(await report(world.env)).not.toContain('There is no owner');
});

test('an owner who has not pressed Start, and a webhook on the card bot', async () => {
  const world = await startWorld({ roles: [], settings: { ...OWNER, 'channel_filter.slack.ownerUserId': 'U0OWNER' } });
  world.telegram.methods.getWebhookInfo = () => telegramResult({ url: 'https://bots.example.com/hook/s3cret' });
  world.telegram.failWith(({ chatId }) => (chatId === '4242' ? { kind: 'error' } : undefined));
  const text = await report(world.env);
  expect(text).toMatch(/^error: The owner, telegram:4242, cannot be reached.*press Start/m);
  expect(text).toContain('error: tg cannot bring its approval cards to telegram:4242');
  expect(text).toContain('error: tg has a webhook at bots.example.com,');
  expect(text).toContain('warning: sl has no appToken');
  expect(text).not.toContain('s3cret');
});

test('targets that are wrong, unserved or out of reach, and an ambiguous sender', async () => {
  const discord = await startDiscord();
  onTestFinished(() => discord.close());
  const world = await startWorld({
    roles: [],
    settings: {
      ...bot('telegram.bots.1', 'tg2', 'writer', {}),
      ...bot('discord.bots.0', 'dc', 'writer', { token: 't', apiUrl: discord.url }),
      'notify.owner': 'slack:#ops',
    },
    files: allowing('slack:#general', 'email:*', 'slack:C0GONE', 'slack:C0PUBLIC', 'discord:11', 'discord:12'),
  });
  const names = { C0GONE: 'channel_not_found', C0PUBLIC: 'not_in_channel', 12: '50001' };
  for (const standIn of [world.slack, discord]) {
    standIn.failWith(({ chatId }) => names[chatId] && { kind: 'error', name: names[chatId] });
  }
  const text = await report(world.env);
  for (const line of [
    'error: writer may post to slack:#general, which cannot be right.',
    'error: writer may post to email:*, and no email bot is bound to it.',
    'error: sl cannot reach slack:C0GONE.',
    'warning: sl was not checked against slack:C0PUBLIC',
    'ok: dc can see discord:11.',
    'error: dc cannot reach discord:12.',
    'warning: Ambiguous sender: writer has the telegram bots tg, tg2.',
    'error: The contact slack:#ops cannot be right.',
    'note: This host has no token for tg2.',
  ]) {
    expect(text).toContain(line);
  }
});

test('a reviewer with no folder, no prompt or no model', async () => {
  const world = await startWorld({
    roles: [],
    files: { [WRITER]: `${GATED}outbound_policy.approver_personality: editor\n` },
  });
  expect(await report(world.env)).toContain('warning: The reviewer editor has no folder');
  await world.write('personalities/editor/config.yaml', 'name: Editor');
  expect(await report(world.env)).toContain('warning: The reviewer editor has no prompt');
  const souled = { 'personalities/editor/SOUL.md': 'Check the facts.' };
  expect(await report((await world.addHost({ roles: [], files: souled })).env)).toContain('editor has no model here');
  const settings = { provider: 'ollama', model: 'small', baseUrl: 'http://127.0.0.1:9' };
  const ready = await world.addHost({ roles: [], files: souled, settings });
  expect(await report(ready.env)).toContain('ok: editor is set to review with small at 127.0.0.1:9.');
});

test('drift, missing roles, stranded approvals and pauses', async () => {
  const world = await startWorld({ roles: ['reconciler'] });
  await world.addHost({ roles: ['reconciler'], files: allowing('telegram:1') });
  await world.approved();
  await world.person.pause({ bot: 'sl', reason: 'incident' });
  const text = await report(world.env);
  expect(text).toMatch(/^warning: Policy drift: \w+ on this directory, \S+; \w+ on \S+\./m);
  expect(text).toMatch(/^warning: No live host runs: .*publisher/m);
  expect(text).toContain('error: tg has 1 approved and no live host.');
  expect(text).toContain('warning: Paused: bot sl, by ops — incident | Run `ethos resume --bot sl`.');
});

test('it lists every way past the gate, and not a gate that the store remembers', async () => {
  const world = await startWorld({
    roles: ['reconciler'],
    settings: OWNER,
    files: {
      [WRITER]: `${GATED}outbound_policy.channels: telegram slack\noutbound_policy.trust_ladder: true\n`,
      'personalities/free/config.yaml': UNGATED,
      'personalities/lapsed/config.yaml': GATED,
    },
  });
  await world.approve(await world.draft(), { always: true });
  await world.person.setGate({ personality: 'writer', tool: 'search', gated: false });
  await world.person.setGate({ personality: 'writer', tool: 'refund', gated: true });
  for (const effect of ['allow', 'deny'])
    await world.person.addRule({ personality: 'writer', tool: 'refund', effect, when: 'args.cents < 5' });
  await world.write('personalities/lapsed/config.yaml', 'name: Lapsed');
  const listed = (await examine(world.env)).filter(({ area }) => area === 'not gated').map(({ message }) => message);
  expect(listed).toEqual([
    'free is not gated. It has no bot or no allowed target, so it cannot post yet.',
    `writer is not gated on ${PLATFORMS.filter((name) => name !== 'telegram' && name !== 'slack').join(', ')}.`,
    'A destination of writer becomes trusted by Always allow.',
    "Posts to the owner's chat, telegram:4242, are exempt. Allowed there: writer.",
    expect.stringContaining("turn's own chat"),
    `writer|send_message|telegram|${CHAT} is trusted, by ops.`,
    'writer may call search with no approval.',
    'writer may call refund with no approval when args.cents < 5.',
    expect.stringContaining('MCP'),
    expect.stringContaining('a2a_send'),
  ]);
});

test('a second pause on one scope is shown beside the first', async () => {
  const world = await startWorld({ roles: [] });
  await world.person.pause({ reason: 'incident' });
  await world.as({ name: 'legal', role: 'admin' }).pause({ reason: 'embargo' });
  expect(await report(world.env)).toContain('by ops — incident; again by legal — embargo');
});

test('a mail account with no login is not said to sign in', async () => {
  const smtp = await startSmtp();
  onTestFinished(() => smtp.close());
  const account = { url: smtp.url, from: 'news@example.com' };
  const world = await startWorld({ roles: [], settings: bot('email.accounts.0', 'mail', 'writer', account) });
  expect(await report(world.env)).toContain('ok: mail reaches its server, with no login.');
});

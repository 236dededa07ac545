import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { policyDigest } from '../../shared/config/policy-digest.ts';
import { stateDirOf } from '../../shared/config/state-dir.ts';
import { entry, load, loadMain, messagesOf, secret, TOKEN, WRITER } from './state-dir.ts';

vi.mock('node:os', { spy: true });

test.each([
  [undefined, '/home/ops/.ethos'],
  ['', '/home/ops/.ethos'],
  ['~/state', '/home/ops/state'],
  ['state', resolve('state')],
])('ETHOS_STATE_DIR=%s is %s', (ETHOS_STATE_DIR, path) => {
  expect(stateDirOf({ HOME: '/home/ops', ETHOS_STATE_DIR })).toBe(path);
});

test('a user with no home directory is told what to set', () => {
  vi.mocked(homedir).mockImplementationOnce(() => {
    throw new Error('A system error occurred: uv_os_homedir returned ENOENT');
  });
  expect(() => stateDirOf({})).toThrow(/~\/\.ethos.*no home directory.*Set HOME/);
});

test('every option is read', () => {
  const config = loadMain(`${entry('telegram.bots.0', { id: 'cards' })}
channel_filter.discord.ownerUserId: "1234567890123456789" # the owner
channel_filter.discord.approverUserIds: [11, 022]
channel_filter.discord.cardBot: cards
delivery:
  pacing: No
  unconfirmed: Hold
limits.pendingPerPersonality: 5
notify.owner: telegram:-42, email:o'ps@example.com
notify.escalateTo:
  - slack:C0123
notify.ownerName: Ops desk
web.url: https://outbox.example.com/`);
  expect(config).toMatchObject({
    problems: [],
    channelFilter: {
      discord: { ownerUserId: '1234567890123456789', approverUserIds: ['11', '022'], cardBot: 'cards' },
    },
    delivery: { pacing: false, unconfirmed: 'hold' },
    limits: { pendingPerPersonality: 5 },
    notify: {
      owner: [
        { platform: 'telegram', target: '-42' },
        { platform: 'email', target: "o'ps@example.com" },
      ],
      escalateTo: [{ platform: 'slack', target: 'C0123' }],
      ownerName: 'Ops desk',
    },
    webUrl: 'https://outbox.example.com',
  });
});

test.each([
  ['delivery.unconfirmed: wait', 'Did you mean "redeliver" or "hold"?'],
  ['delivery.unconfirmd: hold', 'Did you mean "delivery.unconfirmed"?'],
  ['delivery: {unconfirmed: hold}', 'takes one key to a line'],
  ['delivery.pacing: slow', 'neither on nor off'],
  ['limits.pendingPerPersonality: 1,000', 'whole number'],
  ['notify.owner: 42', '<platform>:<target>'],
  ['web.url: outbox.example.com', 'must be a URL'],
  ['channel_filter.telgram.ownerUserId: 1', 'Did you mean "channel_filter.telegram.ownerUserId"?'],
  [
    `channel_filter.discord.cardBot: d\n${entry('discord.bots.0', { id: 'd' })}`,
    'not the id of a Telegram or Slack bot',
  ],
])('%j is refused', (text, words) => {
  expect(messagesOf(loadMain(text))).toMatch(/^config\.yaml:1: [^\n]+$/);
  expect(messagesOf(loadMain(text))).toContain(words);
});

test('the last of a repeated key wins, with a warning', () => {
  expect(loadMain('delivery.unconfirmed: redeliver\ndelivery.unconfirmed: hold')).toMatchObject({
    delivery: { unconfirmed: 'hold' },
    warnings: [expect.stringContaining('config.yaml:1: delivery.unconfirmed is set again on line 2')],
  });
});

test('two owner ids make neither the owner', () => {
  const config = loadMain('channel_filter.telegram.ownerUserId: 1, 2');
  expect(config.channelFilter.telegram.ownerUserId).toBe('1, 2');
  expect(config.warnings).toEqual([expect.stringContaining('approverUserIds')]);
});

describe("the reviewer's model", () => {
  const MAIN = 'provider: openai\nmodel: big\napiKey: k\n';
  const CHAIN = 'providers.1.provider: gemini\nproviders.1.model: g\nproviders.1.apiKey: gk\n';
  const openai = (model) => ({ provider: 'openai', model, apiKey: 'k' });
  const gemini = { provider: 'gemini', model: 'g', apiKey: 'gk' };
  const anthropic = (apiKey) => ({ provider: 'anthropic', model: 'claude-opus-4-7', apiKey });

  test.each([
    ['is none when no file names one', '', '', undefined],
    ['defaults to Anthropic', 'apiKey: k', '', anthropic('k')],
    ['takes the usual key of a named provider', 'provider: Anthropic', '', anthropic('from-env')],
    ['is the main one', MAIN, '', openai('big')],
    ["is the personality's own", MAIN, 'model: small', openai('small')],
    ["is the personality's default tier", MAIN, 'model.deep: huge\nmodel.default: small', openai('small')],
    ['is the routed one above all', `${MAIN}modelRouting.writer: routed`, 'model: small', openai('routed')],
    ['is the only entry of the chain', CHAIN, '', gemini],
    ['is the main one beside a chain of one', MAIN + CHAIN, '', openai('big')],
    ['is the first of a longer chain', `${MAIN}providers.5.provider: ollama\n${CHAIN}`, '', gemini],
    ["takes the chain's key for the personality's provider", MAIN + CHAIN, 'provider: gemini', gemini],
    ["never takes another provider's key", MAIN, 'provider: anthropic', anthropic('from-env')],
    ['needs no key on Ollama', 'provider: ollama\nmodel: m', '', { provider: 'ollama', model: 'm' }],
    [
      'does not send the usual key to another address',
      'provider: anthropic\nmodel: m\nbaseUrl: http://127.0.0.1:1',
      '',
      { provider: 'anthropic', model: 'm', baseUrl: 'http://127.0.0.1:1' },
    ],
  ])('%s', (_, main, own, model) => {
    const config = loadMain(main, { [WRITER]: own }, { ANTHROPIC_API_KEY: 'from-env' });
    expect(config.problems).toEqual([]);
    expect(config.modelFor('writer')).toEqual(model);
  });

  test.each([
    [`apiKey: ${secret('providers/anthropic/apiKey')}`, 'or set ANTHROPIC_API_KEY'],
    ['provider: openai\nmodel: m', 'has no key'],
    ['provider: openai\napiKey: k', 'has no model'],
  ])('is none with %j, which stops no post', (text, words) => {
    const config = loadMain(text);
    expect(config.modelFor('writer')).toBeUndefined();
    expect(config).toMatchObject({ problems: [], warnings: [expect.stringContaining(words)] });
  });
});

describe('the policy digest', () => {
  const policy = 'outbound_policy.approve_before_send: true\n';
  const bot = entry('telegram.bots.0', { id: 'a', token: TOKEN });
  const base = {
    'config.yaml': bot,
    'messaging.json': '{"writer": ["slack:A", "slack:B"]}',
    [WRITER]: `${policy}outbound_policy.channels: slack telegram`,
  };
  const differs = (change) => policyDigest(load({ ...base, ...change })) !== policyDigest(load(base));

  test.each([
    { 'config.yaml': entry('telegram.bots.7', { id: 'a' }) },
    { 'messaging.json': '{"idle": [], "writer": ["slack:B", "slack:A"]}' },
    { [WRITER]: `name: W\n${policy}outbound_policy.channels: telegram, slack` },
  ])('stays the same for %j', (change) => {
    expect(differs(change)).toBe(false);
  });

  test.each([
    { 'config.yaml': bot.replace('writer', 'other') },
    { 'config.yaml': `${bot}delivery.unconfirmed: hold` },
    { 'config.yaml': `${bot}channel_filter.slack.approverUserIds: U1` },
    { 'messaging.json': '{"writer": ["slack:A"]}' },
    { [WRITER]: policy },
    { [WRITER]: base[WRITER].replace('true', 'false') },
    { [WRITER]: `${base[WRITER]}\noutbound_policy.trust_ladder: true` },
  ])('changes for %j', (change) => {
    expect(differs(change)).toBe(true);
  });
});

test("a slip in a webhook's personality does not send it everyone's outcomes", () => {
  const start = `webhooks.0.url: https://example.com/hook\nwebhooks.0.secret: whsec_${'A'.repeat(32)}\n`;
  for (const slip of ['personality:', 'personalty: writer', 'agent: writer', 'personality writer']) {
    const { webhooks, warnings } = loadMain(`${start}webhooks.0.${slip}\n`);
    expect(webhooks).toEqual([]);
    expect(warnings).toContainEqual(expect.stringMatching(/^config.yaml:3: .*webhooks.0 gets nothing/));
  }
  expect(loadMain(start).webhooks).toHaveLength(1);
  expect(loadMain(`${start}webhooks.0.personality: writer\n`).webhooks).toMatchObject([{ personality: 'writer' }]);
});

test('a webhook for a personality that no file names is reported, and gets no other outcomes', () => {
  const files = {
    'personalities/writer/SOUL.md': '',
    'personalities/broken/config.yaml': 'outbound_policy.approve_before_send: maybe\n',
    'messaging.json': '{"listed": ["*"]}',
  };
  const loadFor = (personality) =>
    loadMain(
      `webhooks.0.url: https://example.com/hook\nwebhooks.0.secret: whsec_${'A'.repeat(32)}\n` +
        `webhooks.0.personality: ${personality}\n` +
        entry('telegram.bots.0', { token: TOKEN, 'bind.name': 'bound' }),
      files,
    );
  for (const personality of ['writr', 'Writer']) {
    const { webhooks, warnings } = loadFor(personality);
    expect(webhooks).toMatchObject([{ personality }]);
    expect(warnings).toEqual([expect.stringMatching(/^config.yaml:3: .* Did you mean "writer"\?$/)]);
  }
  expect(loadFor('tools').warnings).toEqual([expect.stringContaining('personalities/tools/config.yaml')]);
  for (const personality of ['writer', 'broken', 'listed', 'bound'])
    expect(loadFor(personality).warnings).toBeUndefined();
});

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { problemFor } from '../../shared/config/config.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { entry, load, loadMain, messagesOf, secret, stateDirWith, TOKEN } from './state-dir.ts';

const TOKEN_KEY = '40a654b2e7d4ec9f5763c2c7';
const BOUND = { bind: { type: 'personality', name: 'writer' }, speaksFor: ['writer'] };
const telegram = (fields) => entry('telegram.bots.0', fields);

function botsOf(text, files = {}, env = {}) {
  const config = loadMain(text, files, env);
  expect(messagesOf(config)).toBe('');
  return [...config.bots.values()];
}

test('a missing state directory is an empty config', () => {
  const config = loadConfig(join(stateDirWith(), 'absent'), {});
  expect(config).toMatchObject({ problems: [], unusable: [], limits: { pendingPerPersonality: 1000 } });
  expect(config.delivery).toEqual({ pacing: true, unconfirmed: 'redeliver' });
  expect(config.bots.size + config.allowlist.size + config.personalities.size).toBe(0);
});

test.each([
  ['telegram', 'telegram.bots', { token: TOKEN, apiRoot: 'http://127.0.0.1:1' }],
  ['slack', 'slack.apps', { botToken: 'xoxb-1', appToken: 'xapp-1', apiUrl: 'http://127.0.0.1:1/api/' }],
  ['discord', 'discord.bots', { token: 'a.b.c', apiUrl: 'http://127.0.0.1:1/api' }],
  ['whatsapp', 'whatsapp', { token: 'EAA', phoneNumberId: '01234567890123456789', appSecret: 's', verifyToken: 'v' }],
  ['email', 'email.accounts', { url: 'smtps://u:p@mail.example.com', from: '"News, Inc" <news@example.com>' }],
])('a %s bot is held with its credentials, and known without them', (platform, list, credentials) => {
  expect(botsOf(entry(`${list}.10`, { id: 'there' }) + entry(`${list}.2`, { id: 'here', ...credentials }))).toEqual([
    { key: 'here', platform, ...BOUND, credentials },
    { key: 'there', platform, ...BOUND },
  ]);
});

test.each([
  ['dotted keys', telegram({ token: TOKEN })],
  ['CRLF and a BOM', `\ufeff${telegram({ token: TOKEN }).replaceAll('\n', '\r\n')}`],
  ['quotes and comments', telegram({ token: `"${TOKEN}" # prod`, 'bind.name': 'writer # ours' })],
  ['brackets for the number', entry('telegram.bots[0]', { token: TOKEN })],
  [
    'a YAML list',
    `telegram:\n  bots:\n    - token: ${TOKEN}\n      bind:\n        type: personality\n        name: writer`,
  ],
  ['a secret', telegram({ token: secret('telegram/token') })],
  ['two secrets in one value', telegram({ token: `${secret('a')}:${secret('b')}` })],
  ['the legacy key', `personality: writer\ntelegramToken: ${secret('telegram/token')}`],
  ['a list, which hides the legacy key', `telegramToken: ${secret('gone')}\n${telegram({ token: TOKEN })}`],
])('a bot written with %s gets the key that Ethos derives', (_, text) => {
  const files = { 'secrets/telegram/token': `${TOKEN}\r\n`, 'secrets/a': '123456', 'secrets/b': 'EXAMPLE-not-a-token' };
  expect(botsOf(text, files)).toEqual([
    { key: TOKEN_KEY, platform: 'telegram', ...BOUND, credentials: { token: TOKEN } },
  ]);
});

test('a YAML list with its dashes in the column of its key holds several bots', () => {
  const item = (id) => `- id: ${id}\n  bind.type: personality\n  bind.name: writer\n`;
  expect(botsOf(`telegram.bots:\n${item('a')}${item('b')}provider: ollama`).map((bot) => bot.key)).toEqual(['a', 'b']);
});

test('the three legacy Slack keys make one bot for the default personality', () => {
  const [bot] = botsOf(`slackBotToken: xoxb-1\nslackAppToken: xapp-1\nslackSigningSecret: ${secret('gone')}`);
  expect(bot).toMatchObject({ speaksFor: ['researcher'], credentials: { botToken: 'xoxb-1', appToken: 'xapp-1' } });
});

test('the keys and secrets of other Ethos features are left alone', () => {
  const slack = { botToken: 'xoxb-1', signingSecret: secret('gone'), 'mode.socket': true, allowedBotIds: 'B1,B2' };
  const text = `schemaVersion: 1\nexaApiKey: ${secret('../gone')}\naws.secrets.enabled: false\nweb.port: 3000
channel_filter.telegram.dmPolicy: pairing\nchannel_filter.telegram.recipientAllowlist: 1,2\nsome stray words
${telegram({ token: TOKEN, webhookSecretToken: secret('gone'), 'bind.allowSlashSwitch': true, 'budget.dailyUsd': 5 })}
${entry('slack.apps.0', slack)}`;
  expect(botsOf(text)).toHaveLength(2);
});

test.each([
  ['whatsapp', 'whatsapp.0.id: phone', 'whatsapp.N.{id,token,phoneNumberId,'],
  ['whatsapp', entry('whatsapp.0', { id: 'phone', phone_number: '+15551234567' }), 'Cloud API'],
  ['discord', `discordToken: ${secret('gone')}`, 'discord.bots.N.{id,token,'],
  ['email', `emailUser: me\nemailPassword: ${secret('gone')}`, 'email.accounts.N.{id,url,from,'],
  ['slack', 'slackBotToken: xoxb-1', 'slack.apps.N.{id,botToken,'],
  ['slack', `slack.bots.3.token: ${TOKEN}`, 'Did you mean "slack.apps.3.botToken"?'],
  ['discord', entry('discord.apps.0', { token: secret('gone') }), 'Did you mean "discord.bots.0.token"?'],
])('an Ethos %s entry that cannot send says what to configure instead', (platform, text, words) => {
  const config = loadMain(text);
  expect(config).toMatchObject({ problems: [], unusable: [{ platform, message: expect.stringContaining(words) }] });
  expect(config.bots.size).toBe(0);
});

describe('a secret', () => {
  const text = telegram({ token: secret('channels/telegram/default/botToken') });
  const file = { 'secrets/channels/telegram/default/botToken': 'from-file\n' };
  const env = { TELEGRAM_BOT_TOKEN: 'from-env' };
  const tokenOf = (...args) => botsOf(...args)[0].credentials.token;

  test('comes from .env, then the environment, then its file', () => {
    const before = { ...process.env };
    const dotEnv = { '.env': '\ufeffexport TELEGRAM_BOT_TOKEN="from-dotenv" # prod\r\n' };
    expect(tokenOf(text, { ...file, ...dotEnv }, env)).toBe('from-dotenv');
    expect(tokenOf(text, file, env)).toBe('from-env');
    expect(tokenOf(text, file, { TELEGRAM_BOT_TOKEN: '' })).toBe('from-file');
    expect({ ...process.env }).toEqual(before);
  });

  test('comes from ETHOS_ENV_FILE in place of .env', () => {
    const ETHOS_ENV_FILE = join(stateDirWith({ other: 'TELEGRAM_BOT_TOKEN=named' }), 'other');
    expect(tokenOf(text, { '.env': 'TELEGRAM_BOT_TOKEN=usual' }, { ETHOS_ENV_FILE })).toBe('named');
  });

  test.each(['TELEGRAM_BOT_TOKEN_news', 'TELEGRAM_BOT_TOKEN_NEWS'])('of a named channel comes from %s', (name) => {
    expect(tokenOf(telegram({ token: secret('channels/telegram/news/botToken') }), {}, { ...env, [name]: 'own' })).toBe(
      'own',
    );
  });

  test('for SMTP comes from its variable', () => {
    const account = { from: 'a@example.com', url: `smtp://${secret('channels/email/default/smtp/host')}` };
    const [bot] = botsOf(entry('email.accounts.0', account), {}, { SMTP_HOST: 'mail.example.com' });
    expect(bot.credentials.url).toBe('smtp://mail.example.com');
  });

  test('that is the password in a URL arrives intact', () => {
    const account = { id: 'm', from: 'a@example.com', url: `smtps://${secret('u')}:${secret('p')}@mail.example.com` };
    const [bot] = botsOf(entry('email.accounts.0', account), { 'secrets/u': 'me', 'secrets/p': 'a/b#c%d@e' });
    const { username, password, host } = new URL(bot.credentials.url);
    expect([username, decodeURIComponent(password), host]).toEqual(['me', 'a/b#c%d@e', 'mail.example.com']);
  });
});

describe('a team', () => {
  const text = telegram({ id: 'desk', 'bind.type': 'team', 'bind.name': 'news' });

  test('may be pasted from a web page, with its fence and no-break spaces', () => {
    const config = loadMain(text, {
      'teams/news.yaml': '```yaml\r\nmembers:\r\n  - personality:\u00a0writer\r\n```\r\n',
    });
    expect(config.teams.get('news')).toEqual(['writer']);
  });

  test('lets its bot speak for every member', () => {
    const manifest =
      'name: news\r\nmembers:\r\n  - personality: writer\r\n    role: coordinator\r\n  - {personality: 007}\r\n';
    const config = loadMain(text, { 'teams/news.yaml': manifest });
    expect(config.bots.get('desk').speaksFor).toEqual(['writer', '007']);
    expect(config.teams.get('news')).toEqual(['writer', '007']);
  });

  test.each([
    ['name: news\nname: again', 'teams/news.yaml:2: this is not valid YAML'],
    ['members: writer', '"members" must be a list'],
    ['members:\n  - role: member', '"members" must be a list'],
    ['members:\n  - personality: writer.', 'teams/news.yaml:2: the member "writer." is not an id'],
    ['members: *nowhere', 'teams/news.yaml'],
    ['', '"members" must be a list'],
  ])('with the manifest %j is a problem only when a bot is bound to it', (manifest, words) => {
    const files = { 'teams/news.yaml': manifest };
    expect(messagesOf(loadMain(text, files))).toContain(words);
    expect(loadMain('', files)).toMatchObject({ problems: [], warnings: [expect.stringContaining(words)] });
  });
});

test.each([
  [`telegram.bots.0.token: ${TOKEN}`, 'config.yaml:1: telegram.bots.0 has no bind.name'],
  [telegram({}), 'telegram.bots.0 has no token'],
  [telegram({ id: TOKEN }), 'config.yaml:1: telegram.bots.0.id must be one id'],
  [telegram({ id: 'a', 'bind.type': TOKEN }), 'Did you mean "personality" or "team"?'],
  [telegram({ id: 'a', 'bind.type': 'team' }), 'there is no team "writer"'],
  [telegram({ id: 'a' }) + entry('slack.apps.0', { id: 'a' }), 'another bot has the key "a"'],
  [telegram({ token: `Bot ${TOKEN}` }), 'a character that no token has'],
  [telegram({ token: secret('telegram/token') }), 'Put it in the file secrets/telegram/token'],
  [telegram({ token: secret(TOKEN) }), 'not the secret itself'],
  ...['../config.yaml', '/config.yaml', 'a//b', 'a\\b', ''].map((ref) => [
    telegram({ token: secret(ref) }),
    'outside secrets/',
  ]),
  [telegram({ token: secret('x').replace('secrets', 'secret') }), 'a placeholder that nothing fills in'],
  [telegram({ token: '$TELEGRAM_TOKEN' }), 'a placeholder that nothing fills in'],
  [telegram({ token: TOKEN, apiRoot: `localhost/bot${TOKEN}` }), 'must be a URL'],
  [telegram({ id: 'a', tokn: TOKEN }), 'Did you mean "telegram.bots.0.token"?'],
  [telegram({ id: 'a', botToken: TOKEN }), 'Did you mean "telegram.bots.0.token"?'],
  [telegram({ token: TOKEN, apiUrl: 'http://127.0.0.1:1' }), 'Did you mean "telegram.bots.0.apiRoot"?'],
  [`telegram.bots.news.token: ${TOKEN}`, 'Did you mean "telegram.bots.0.token"?'],
  [`telegram.bots.0.token ${TOKEN}`, 'config.yaml:1: this line has no colon'],
  [`telegram.bots.0.token ${TOKEN.replace('123456:', '')}`, 'config.yaml:1: this line has no colon'],
  [`telegram.bots: [{token: ${TOKEN}}]`, 'takes one key to a line'],
  [entry('whatsapp.0', { id: 'a', token: TOKEN }), 'has no phoneNumberId'],
  [entry('email.accounts.0', { from: 'a@example.com', url: `smtp://me:1/${TOKEN}@example.com` }), '%2F'],
  [entry('email.accounts.0', { from: 'News', url: 'smtp://example.com' }), 'must hold an address'],
])('mistake %# in an entry is a problem for that bot alone, and its message holds no token', (text, words) => {
  const config = loadMain(text);
  expect(config.problems).toContainEqual({ message: expect.stringContaining(words), bot: expect.anything() });
  expect(problemFor(config, 'writer')).toBeUndefined();
  expect(messagesOf(config)).not.toContain('EXAMPLE');
});

test('a config.yaml that is not UTF-8 stops every personality', () => {
  expect(problemFor(loadMain(Buffer.from(telegram({ token: TOKEN }), 'utf16le')), 'any')).toContain('Save it as UTF-8');
});

test('config.yml in place of config.yaml is refused', () => {
  const config = loadConfig(stateDirWith({ 'config.yml': telegram({ token: TOKEN }) }), {});
  expect(messagesOf(config)).toContain('Did you mean "config.yaml"?');
});

test('a file past the size limit is refused', () => {
  expect(messagesOf(loadMain('#'.repeat(1024 * 1024 + 1)))).toContain('limit of 1 MiB');
});

test('a mail account takes a greeting name and OAuth settings, whose secrets resolve like any other', () => {
  const lines = [
    'url: smtp://mail.example.com',
    'from: news@example.com',
    'bind.type: personality',
    'bind.name: writer',
  ];
  lines.push('heloName: outbox.example.com', 'oauth.clientId: app', `oauth.refreshToken: \${secrets:mail/refresh}`);
  const config = load({
    'config.yaml': lines.map((line) => `email.accounts.0.${line}\n`).join(''),
    'secrets/mail/refresh': '1//refresh\n',
  });
  expect([...config.bots.values()][0].credentials).toEqual({
    url: 'smtp://mail.example.com',
    from: 'news@example.com',
    heloName: 'outbox.example.com',
    oauth: { clientId: 'app', refreshToken: '1//refresh' },
  });
});

test.each(['https://mail.example.com', 'mail.example.com:25', 'news@example.com'])(
  '%s is no greeting name',
  (heloName) => {
    const account = entry('email.accounts.0', { url: 'smtp://mail.example.com', from: 'news@example.com', heloName });
    expect(messagesOf(loadMain(account))).toContain('must be a host name alone');
  },
);

import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { startTelegram, telegramError } from '../../infra/stand-ins/telegram.ts';
import { withAllowed, withSettings } from '../../infra/starter/extend-files.ts';
import { replaceFiles } from '../../infra/starter/replace-files.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { runEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { CHAT, TELEGRAM_TOKEN } from '../support/world.ts';

test('with no terminal it names the flags, and with them it adds to the files that are there', async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const mine = '\ufeff# Mine\r\ndelivery:\r\n  pacing: false';
  const stateDir = scratchFolder({ 'linked.yaml': mine, 'secrets/telegram/token': 'older' });
  symlinkSync('linked.yaml', join(stateDir, 'config.yaml'));
  const inputs = scratchFolder({ token: `\ufeff${TELEGRAM_TOKEN}\r\n`, key: 'sk-test' });
  const env = { ETHOS_STATE_DIR: stateDir, REDIS_URL: inject('redisUrl'), REDIS_PREFIX: `setup-${process.pid}` };
  const read = (file) => readFileSync(join(stateDir, file), 'utf8');
  const flags = [
    ...['setup', '--platform', 'telegram', '--api-url', telegram.url, '--token-file', join(inputs, 'token')],
    ...['--owner', '1001', '--chat', CHAT, '--name', 'news', '--json'],
    ...['--reviewer', 'openai', '--model', 'some-model', '--model-key-file', join(inputs, 'key')],
  ];

  expect(await runEthos(['setup'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining('--token-file') });
  const { getMe } = telegram.methods;
  telegram.methods.getMe = () => telegramError(401, 'Unauthorized');
  expect((await runEthos(flags, env)).json.error.message).toMatch(/^--token-file: .*@BotFather/);
  expect(read('config.yaml')).toBe(mine);

  telegram.methods.getMe = getMe;
  expect((await runEthos(flags, env)).json).toMatchObject({ to: `telegram:${CHAT}`, key: expect.any(String) });
  expect(read('config.yaml').startsWith(`${mine}\r\n`)).toBe(true);
  expect(read('config.yaml')).not.toMatch(/[^\r]\n|test-token|sk-test/);
  expect(lstatSync(join(stateDir, 'config.yaml')).isSymbolicLink()).toBe(true);
  expect(read('secrets/telegram/token')).toBe('older');
  expect(statSync(join(stateDir, 'secrets/providers/openai/apiKey')).mode & 0o777).toBe(0o600);
  const config = loadConfig(stateDir, {});
  expect(config).toMatchObject({ problems: [], delivery: { pacing: false }, destinations: [{ name: 'news' }] });
  expect(config.bots.get('writer-telegram').credentials).toMatchObject({ token: TELEGRAM_TOKEN });
  expect(config.allowlist.get('writer')).toEqual([`telegram:${CHAT}`]);
  expect(config.modelFor('brand-editor')).toEqual({ provider: 'openai', model: 'some-model', apiKey: 'sk-test' });
});

test("the commands that it names next use the port that is in the agent's settings", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const token = join(scratchFolder({ token: TELEGRAM_TOKEN }), 'token');
  const env = { ETHOS_STATE_DIR: scratchFolder(), REDIS_URL: inject('redisUrl'), REDIS_PREFIX: `port-${process.pid}` };
  const flags = [
    ...['setup', '--platform', 'telegram', '--api-url', telegram.url, '--token-file', token],
    ...['--owner', '1001', '--chat', CHAT, '--name', 'news', '--port', '4320'],
  ];
  const { stdout } = await runEthos(flags, env);
  expect(stdout).toContain('http://127.0.0.1:4320');
  expect(stdout).toContain('Next: ethos service install --port 4320, or ethos gateway start --port 4320');
});

test.each([
  ['{}', '{"writer": ["x:1"]}'],
  ['\ufeff{ "writer": [] }', '\ufeff{ "writer": ["x:1"] }'],
  ['{"a": ["writer", "]"], "writer": ["y:2"]}', '{"a": ["writer", "]"], "writer": ["y:2", "x:1"]}'],
  ['{"writer": [\r\n\t"y:2"\r\n]}', '{"writer": [\r\n\t"y:2",\r\n\t"x:1"\r\n]}'],
  ['```json\n{\n  "a": []\n}\n```', '```json\n{\n  "a": [],\n  "writer": ["x:1"]\n}\n```'],
])('an entry joins the allowlist %j in its own layout', (before, after) => {
  expect(withAllowed(before, 'writer', 'x:1')).toBe(after);
});

test('a comment that is not UTF-8 keeps its bytes', () => {
  const saved = Buffer.from('# café\r', 'latin1');
  expect(withSettings(saved, { a: '1' }).toString('latin1')).toBe('# café\r\ra: 1\r');
});

test('if one file cannot be written, none changes', () => {
  const folder = scratchFolder({ first: 'old', file: '' });
  const files = new Map([join(folder, 'first'), join(folder, 'file/second')].map((path) => [path, 'new']));
  expect(() => replaceFiles(files)).toThrow('Cannot write a file');
  expect(readFileSync(join(folder, 'first'), 'utf8')).toBe('old');
  expect(readdirSync(folder).sort()).toEqual(['file', 'first']);
});

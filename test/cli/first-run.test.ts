import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { startTelegram } from '../../infra/stand-ins/telegram.ts';
import { runEthos, spawnEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { bot, CHAT, eventually, TELEGRAM_TOKEN } from '../support/world.ts';

test('from init to a post, on the embedded store', { timeout: 90_000 }, async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const env = { ETHOS_STATE_DIR: scratchFolder() };
  const ethos = (...args) => runEthos(args, env);

  expect((await ethos('init')).stdout).toContain('created  config.yaml');
  await ethos('personality', 'duplicate', 'writer', 'herald');
  const lines = Object.entries(
    bot('telegram.bots.0', 'news', 'herald', { token: TELEGRAM_TOKEN, apiRoot: telegram.url }),
  );
  appendFileSync(join(env.ETHOS_STATE_DIR, 'config.yaml'), lines.map((line) => `\n${line.join(': ')}`).join(''));
  writeFileSync(join(env.ETHOS_STATE_DIR, 'messaging.json'), JSON.stringify({ herald: [`telegram:${CHAT}`] }));
  expect((await ethos('personality', 'show', 'herald')).stdout).toMatch(
    /^Publishing: approval required on .* · reviewer: brand-editor · not covered: MCP tools, a2a_send/m,
  );

  const key = (await ethos('key', 'create', 'my-agent', '--role', 'agent', '--personality', 'herald')).stdout.trim();
  const gateway = spawnEthos(['gateway', 'start', '--port', '0'], env);
  const [, url] = await gateway.printed(/listening on (http:\/\/127\.0\.0\.1:\d+)/);
  const send = (input) => runEthos(['send', `telegram:${CHAT}`, '--json'], { ETHOS_URL: url, ETHOS_KEY: key }, input);
  const { id } = (await send('Version 0.9 ships tomorrow.')).json.item;

  await eventually(async () =>
    expect((await ethos('outbox', 'show', id)).stdout).toContain('brand-editor: UNAVAILABLE'),
  );
  expect((await ethos('outbox', 'approve', id, '--revision', '1')).stdout).toMatch(
    `approved ${id} revision 1. Nothing was sent from here`,
  );
  expect(await telegram.waitForPosts(1)).toMatchObject([{ text: 'Version 0.9 ships tomorrow.' }]);

  gateway.child.kill('SIGTERM');
  expect((await gateway.exited).code).toBe(0);
  expect((await send('again')).json.error.message).toContain('Gateway not active');
  expect((await ethos('outbox', 'list', '--all', '--json')).json).toMatchObject({
    count: 1,
    items: [{ id, state: 'sent' }],
  });
});

test("the demo needs no token, leaves nothing behind, and never uses the user's Redis", async () => {
  const [stateDir, temp] = [scratchFolder(), scratchFolder()];
  const { code, stdout } = await runEthos(['demo'], {
    ETHOS_STATE_DIR: stateDir,
    TMPDIR: temp,
    REDIS_URL: 'not a url',
  });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /NOT sent.*destination: +news .*UNAVAILABLE.*changed since you viewed it.*Posts in the channel: 0.*Posts in the channel: 1/s,
  );
  expect([...readdirSync(stateDir), ...readdirSync(temp)]).toEqual([]);
});

test('the demo asks the model that is configured', async () => {
  const model = await startModel(() => 'FAIL: nothing backs that claim');
  onTestFinished(() => model.close());
  const stateDir = scratchFolder();
  writeFileSync(
    join(stateDir, 'config.yaml'),
    `provider: openai\nmodel: m\napiKey: model-key\nbaseUrl: ${model.url}\n`,
  );
  expect((await runEthos(['demo'], { ETHOS_STATE_DIR: stateDir })).stdout).toContain(
    'brand-editor: FAIL — nothing backs that claim',
  );
});

// `npm run test:live`, with a stand-in for every service.
import { execFile } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { packagePath } from '../../shared/package-path.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { standInFor } from '../platforms/rig.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { bot } from '../support/world.ts';

async function services(more = {}) {
  const rigs = await Promise.all(PLATFORMS.map(async (key) => ({ key, ...(await standInFor(key)) })));
  const bots = rigs.map(({ key, credentials }) => bot(`${FACTS[key].roster.list}.0`, key, 'writer', credentials));
  const settings = Object.entries(Object.assign({ 'delivery.pacing': false }, ...bots, more));
  const stateDir = scratchFolder({
    'config.yaml': settings.map(([key, value]) => `${key}: ${value}\n`).join(''),
    'messaging.json': '{"writer":["*"]}',
  });
  const run = (targets) =>
    new Promise((resolve) => {
      const env = { PATH: process.env.PATH, NO_COLOR: '1', ETHOS_STATE_DIR: stateDir, ETHOS_LIVE_TARGETS: targets };
      const args = ['run', '--config', 'test/live/vitest.config.ts'];
      execFile(packagePath('node_modules/.bin/vitest'), args, { cwd: packagePath(), env }, (error, stdout, stderr) =>
        resolve({ passed: !error, output: stdout + stderr }),
      );
    });
  return { rigs, run, posts: () => rigs.flatMap(({ standIn }) => standIn.posts) };
}

test('it proves every platform and the model, and posts only to the named targets', async () => {
  const model = await startModel(({ toolResults }) =>
    toolResults.length > 0
      ? `FAIL ${toolResults[0]}`
      : { toolCalls: [{ name: 'read_file', input: { path: 'code.md' } }] },
  );
  onTestFinished(() => model.close());
  const { rigs, run } = await services({ provider: 'openai', model: 'any', apiKey: 'test-key', baseUrl: model.url });
  const { passed, output } = await run(rigs.map(({ key, chats }) => `${key}=${chats[0]}`).join());
  expect(passed, output).toBe(true);
  expect(output).not.toContain('skipped');
  expect(model.requests).toHaveLength(2);
  for (const { key, standIn, chats } of rigs) {
    expect(new Set(standIn.posts.map(({ chatId }) => chatId))).toEqual(new Set([chats[0]]));
    expect(standIn.posts).toHaveLength({ telegram: 11, slack: 9, discord: 9, whatsapp: 11, email: 4 }[key]);
  }
});

test('with no target it posts nothing, says what it skipped, and fails', async () => {
  const { run, posts } = await services();
  const { passed, output } = await run('');
  expect([passed, posts()]).toEqual([false, []]);
  expect(output).toMatch(/no target: add slack=<target>[\s\S]*none is configured[\s\S]*Nothing was proved/);
});

test('a mistyped entry stops it before any post', async () => {
  const { run, posts } = await services();
  const { passed, output } = await run('telegram=4242,slak=C0123ABC');
  expect([passed, posts()]).toEqual([false, []]);
  expect(output).toContain('has "slak=C0123ABC"');
});

test("a refused post fails it, in the platform's words", async () => {
  const { rigs, run } = await services();
  rigs.find(({ key }) => key === 'slack').standIn.failNext({ kind: 'error', name: 'not_in_channel' });
  const { passed, output } = await run('slack=C0123ABC');
  expect([passed, output]).toEqual([false, expect.stringContaining('Invite the bot')]);
});

// The service managers' programs are stand-ins that record their arguments, and are all that PATH holds.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { install, uninstall } from '../../surfaces/cli/service/install.ts';
import { serviceManager } from '../../surfaces/cli/service/managers.ts';
import { runEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

const STATE = 'my "100%" $HOME & co';

function machine({ config = '', ...scripts }: Record<string, string> = {}) {
  const programs = ['systemctl', 'loginctl', 'launchctl'].map((name) => [
    `bin/${name}`,
    `#!/bin/sh\necho "${name} $*" >> "$HOME/calls"\n${scripts[name] ?? ''}\n`,
  ]);
  const home = scratchFolder({ ...Object.fromEntries(programs), calls: '', [`${STATE}/config.yaml`]: config });
  return {
    home,
    env: { HOME: home, PATH: join(home, 'bin'), ETHOS_STATE_DIR: `~/${STATE}`, ETHOS_KEY: 'not-carried' },
    unit: join(home, '.config/systemd/user/ethos-outbox.service'),
    calls: () => readFileSync(join(home, 'calls'), 'utf8'),
  };
}

test('the unit passes systemd-analyze, is enabled with lingering, and is removed again', async () => {
  const { home, env, unit, calls } = machine();
  expect((await runEthos(['service', 'install', '--port', '3100'], env)).stdout).toContain('starts at boot');
  const text = readFileSync(unit, 'utf8');
  expect(text).toMatch(/^ExecStart=.*ethos\.cjs" "gateway" "start" .*"--port" "3100"$/m);
  expect(text).toContain(`Environment="ETHOS_STATE_DIR=${home}/my \\"100%%\\" $HOME & co"`);
  expect(text).not.toContain('not-carried');
  expect(statSync(unit).mode & 0o777).toBe(0o600);
  expect(calls()).toMatch(/--user enable ethos-outbox.service\n.*--user restart .*\nloginctl enable-linger\n$/);
  const verified = spawnSync('systemd-analyze', ['--user', 'verify', unit], {
    env: { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home },
    encoding: 'utf8',
  });
  expect(verified.status).toBe(0);
  expect(verified.stderr).not.toContain('ethos-outbox');

  expect((await runEthos(['service', 'uninstall'], env)).code).toBe(0);
  expect(calls()).toContain('--user disable --now ethos-outbox.service');
  expect(existsSync(unit)).toBe(false);
  expect((await runEthos(['service', 'uninstall'], env)).stdout).toBe('No service is installed.\n');
});

test('it says so when lingering is refused', async () => {
  const { env } = machine({ loginctl: 'echo Access denied >&2; exit 1' });
  expect((await runEthos(['service', 'install'], env)).stdout).toMatch(/Access denied\n.*stops when you log out/);
});

test('nothing is installed with no user manager, or with a token that only the shell has', async () => {
  const noBus = machine({ systemctl: 'echo Failed to connect to bus >&2; exit 1' });
  expect((await runEthos(['service', 'install'], noBus.env)).stderr).toContain('without su or sudo');
  const exported = machine({ config: `telegramToken: \${secrets:channels/telegram/default/botToken}\n` });
  const refused = await runEthos(['service', 'install'], { ...exported.env, TELEGRAM_BOT_TOKEN: '1:a' });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('.env') });
  expect([noBus.unit, exported.unit].filter(existsSync)).toEqual([]);
});

test('on macOS it loads a launchd agent, and unloads the old one first', async () => {
  const launchctl = `case "$1 $2" in
    bootstrap*) echo 1 > "$HOME/loaded";;
    bootout*) : > "$HOME/loaded";;
    *ethos-outbox) test -s "$HOME/loaded";;
  esac`;
  const { env, calls } = machine({ launchctl });
  const manager = serviceManager('darwin', env);
  for (const port of ['1', '2']) await install(manager, ['/bin/node', 'ethos', '--port', port], env);
  expect(readFileSync(manager.file, 'utf8')).toMatch(/<string>2<\/string>.*\$HOME &#38; co<\/string>/s);
  await uninstall(manager);
  expect(calls().match(/boot\w+/g)).toEqual(['bootstrap', 'bootout', 'bootstrap', 'bootout']);
  expect(existsSync(manager.file)).toBe(false);
});

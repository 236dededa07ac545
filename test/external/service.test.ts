// The service managers' programs are stand-ins that record their arguments, and are all that PATH holds.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { install, uninstall } from '../../surfaces/cli/service/install.ts';
import { serviceManager } from '../../surfaces/cli/service/managers.ts';
import { freePort } from '../support/free-port.ts';
import { runEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { eventually } from '../support/world.ts';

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

/** Stands in for the gateway, which the stand-in manager does not start. It listens once `isStarted` holds. */
async function gatewayAfter(isStarted: () => boolean) {
  const port = await freePort();
  const server = createServer((_, reply) => reply.end('{"ok":true}'));
  onTestFinished(() => void server.close());
  const listening = eventually(() => expect(isStarted()).toBe(true)).then(() => server.listen(port, '127.0.0.1'));
  return { port, flags: ['--port', String(port)], listening };
}

test('the unit passes systemd-analyze, is enabled with lingering, and is removed again', async () => {
  const { home, env, unit, calls } = machine();
  const { port, flags } = await gatewayAfter(() => calls().includes('restart'));
  const { stdout } = await runEthos(['service', 'install', ...flags], env);
  expect(stdout).toMatch(new RegExp(`answers at http://127.0.0.1:${port}.*starts at boot`, 's'));
  const text = readFileSync(unit, 'utf8');
  expect(text).toMatch(new RegExp(`^ExecStart=.*ethos\\.cjs" "gateway" "start" .*"--port" "${port}"$`, 'm'));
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
  const { env, calls } = machine({ loginctl: 'echo Access denied >&2; exit 1' });
  const { flags } = await gatewayAfter(() => calls().includes('restart'));
  expect((await runEthos(['service', 'install', ...flags], env)).stdout).toMatch(
    /Access denied\n.*stops when you log out/,
  );
});

test('nothing is installed with no user manager, or with a token that only the shell has', async () => {
  const noBus = machine({ systemctl: 'echo Failed to connect to bus >&2; exit 1' });
  expect((await runEthos(['service', 'install'], noBus.env)).stderr).toContain('without su or sudo');
  const exported = machine({ config: `telegramToken: \${secrets:channels/telegram/default/botToken}\n` });
  const refused = await runEthos(['service', 'install'], { ...exported.env, TELEGRAM_BOT_TOKEN: '1:a' });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('.env') });
  expect([noBus.unit, exported.unit].filter(existsSync)).toEqual([]);
});

test('it fails when the gateway never answers, and installs nothing on a port that is in use', async () => {
  const listen = { host: '127.0.0.1', port: await freePort() };
  const { env } = machine();
  await expect(install(serviceManager('linux', env), { command: ['/bin/node'], listen }, env, 300)).rejects.toThrow(
    /did not answer.*journalctl/s,
  );

  const other = machine();
  const { flags, listening } = await gatewayAfter(() => true);
  await listening;
  expect((await runEthos(['service', 'install', ...flags], other.env)).stderr).toContain('is in use');
  expect(existsSync(other.unit)).toBe(false);
});

test('on macOS it loads a launchd agent, and unloads the old one first', async () => {
  const launchctl = `case "$1 $2" in
    bootstrap*) echo 1 > "$HOME/loaded";;
    bootout*) : > "$HOME/loaded";;
    *ethos-outbox) test -s "$HOME/loaded";;
  esac`;
  const { env, calls } = machine({ launchctl });
  const manager = serviceManager('darwin', env);
  const listen = { host: '127.0.0.1', port: (await gatewayAfter(() => calls().includes('bootstrap'))).port };
  for (const port of ['1', '2'])
    await install(manager, { command: ['/bin/node', 'ethos', '--port', port], listen }, env);
  expect(readFileSync(manager.file, 'utf8')).toMatch(/<string>2<\/string>.*\$HOME &#38; co<\/string>/s);
  await uninstall(manager);
  expect(calls().match(/boot\w+/g)).toEqual(['bootstrap', 'bootout', 'bootstrap', 'bootout']);
  expect(existsSync(manager.file)).toBe(false);
});

// Gets a fresh clone ready to run. Plain JavaScript with no dependencies, since it runs before any are installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));
const onPath = (program) => !spawnSync(program, ['--version'], { stdio: 'ignore' }).error;
const asRoot = (command) => (process.getuid?.() === 0 ? command : ['sudo', ...command]);

function fail(message) {
  console.error(message);
  process.exit(1);
}

function attempt([program, ...args]) {
  console.error(`$ ${[program, ...args].join(' ')}`);
  return spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2] }).status === 0;
}

function packagesInstalled() {
  const { packages } = readJson('package-lock.json');
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const folder = `node_modules/${name}`;
    const manifest = join(folder, 'package.json');
    return existsSync(join(root, manifest)) && readJson(manifest).version === packages[folder].version;
  });
}

function installPackages() {
  console.error('Installing the npm packages.');
  // Under `npm install -g .` this inherits --global.
  const flags = ['--global=false', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  if (!attempt(['npm', 'install', ...flags])) fail('The npm packages could not be installed: see the output above.');
}

function installRedisWithApt() {
  console.error('No Redis server is on PATH. Installing redis-server with apt, and turning its system service off.');
  // One broken third-party source fails the update, and need not stop the install.
  attempt(asRoot(['apt-get', 'update', '-qq']));
  if (!attempt(asRoot(['apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'redis-server']))) return false;
  // Debian starts what it installs. ethos runs a private server, and needs only the program.
  const systemd = existsSync('/run/systemd/system');
  const turnOff = systemd ? ['systemctl', 'disable', '--now', 'redis-server'] : ['service', 'redis-server', 'stop'];
  if (!attempt(asRoot(turnOff))) console.error('The redis-server service may still be listening on port 6379.');
  return true;
}

function installRedisWithBrew() {
  console.error('No Redis server is on PATH. Installing valkey with Homebrew, which starts no service.');
  return attempt(['brew', 'install', 'valkey']);
}

function installRedis() {
  const installed = onPath('brew') ? installRedisWithBrew() : onPath('apt-get') && installRedisWithApt();
  if (installed) return;
  fail('Could not install a Redis server with apt or Homebrew. Put redis-server or valkey-server on PATH, and retry.');
}

if (!packagesInstalled()) installPackages();
if (!process.argv.includes('--packages-only') && !onPath('redis-server') && !onPath('valkey-server')) installRedis();

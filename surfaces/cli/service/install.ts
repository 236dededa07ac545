import { existsSync, rmSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { STORE_VARIABLES } from '../../../infra/redis/variables.ts';
import { replaceFiles } from '../../../infra/starter/replace-files.ts';
import { loadConfig } from '../../../shared/config/load-config.ts';
import { type Env, pathFrom, stateDirOf } from '../../../shared/config/state-dir.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { SECOND } from '../../../shared/limits.ts';
import { reveal } from '../../../shared/text/invisible.ts';
import { exchangeWith } from '../../client/exchange.ts';
import { fieldsOf } from '../../client/reply.ts';
import type { Listen } from '../../gateway/roles.ts';
import type { Result } from '../output.ts';
import { isPortInUse } from '../ports.ts';
import type { ServiceManager } from './managers.ts';

const POLL_MS = 200;
const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
const PATHS = ['ETHOS_ENV_FILE', 'REDIS_CA_FILE', 'NODE_EXTRA_CA_CERTS'];
const CARRIED = ['PATH', 'TZ', 'LOG_LEVEL', ...STORE_VARIABLES, ...PROXIES, ...PATHS];

/** A service inherits neither the shell's variables nor its working directory. */
function serviceEnv(env: Env): Record<string, string> {
  const set = CARRIED.flatMap((name) => {
    const value = env[name];
    return value ? [[name, PATHS.includes(name) ? pathFrom(value, env) : value]] : [];
  });
  return { ETHOS_STATE_DIR: stateDirOf(env), ...Object.fromEntries(set) };
}

function checkConfig(shell: Env, service: Env): void {
  const stateDir = stateDirOf(shell);
  if (!existsSync(stateDir)) throw new OutboxError('NOT_FOUND', `There is no ${stateDir}. Run "ethos setup" first.`);
  const [here, there] = [loadConfig(stateDir, shell), loadConfig(stateDir, service)];
  if (here.problems[0]) throw new OutboxError('CONFIG_BROKEN', here.problems[0].message);
  const missing = there.problems[0]?.message ?? there.warnings?.find((warning) => !here.warnings?.includes(warning));
  const fix = `A service does not see the secrets that this shell exports. Put them in ${stateDir}/.env.`;
  if (missing) throw new OutboxError('CONFIG_BROKEN', `${missing}\n${fix}`);
}

/** A first install only: later, the port may be held by the service that is being replaced. */
async function checkPort(manager: ServiceManager, { host, port }: Listen): Promise<void> {
  if (port === 0) throw new OutboxError('INVALID_INPUT', 'A service needs a fixed --port, so that agents can find it.');
  if (existsSync(manager.file) || !(await isPortInUse(host, port))) return;
  const fix = 'If that is a gateway that you or "ethos setup" started, stop it. Otherwise choose another --port.';
  throw new OutboxError('CONFLICT', `Port ${port} is in use, so nothing was installed. ${fix}`);
}

function urlOf({ host, port }: Listen): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

/** Neither manager waits for the program that it starts, and both restart one that fails, without end. */
async function answersWithin(url: string, ms: number): Promise<boolean> {
  const exchange = await exchangeWith(new URL(url));
  const signal = AbortSignal.timeout(ms);
  const request = { method: 'GET', path: '/healthz', headers: {}, body: undefined, timeoutMs: ms, repeatable: false };
  while (!signal.aborted) {
    const reply = await exchange({ ...request, signal });
    if (reply.kind === 'reply' && fieldsOf(reply.text, JSON.parse).ok === true) return true;
    await sleep(POLL_MS);
  }
  return false;
}

/** `command` is the gateway's whole command line. Installing again replaces the service and restarts it. */
export async function install(
  manager: ServiceManager,
  { command: [program, ...args], listen }: { command: [string, ...string[]]; listen: Listen },
  shell: Env,
  startMs = 30 * SECOND,
): Promise<Result> {
  const env = serviceEnv(shell);
  checkConfig(shell, env);
  manager.check();
  await checkPort(manager, listen);
  replaceFiles(new Map([[manager.file, manager.definition({ program, args, env })]]));
  const notes = [await manager.start(), manager.logLine];
  const url = urlOf(listen);
  if (!(await answersWithin(url, startMs))) {
    const cause = `Wrote ${manager.file}, but the gateway did not answer at ${url} within ${startMs / SECOND} s.`;
    const fix = 'Correct what its log reports and install again, or run "ethos service uninstall".';
    throw new OutboxError('UNAVAILABLE', [cause, fix, manager.logLine].join('\n'));
  }
  const lines = [`Wrote ${manager.file}. The gateway answers at ${url}.`, ...notes];
  return { json: { file: manager.file, url, notes }, text: reveal(lines.join('\n')) };
}

export async function uninstall(manager: ServiceManager): Promise<Result> {
  const { file } = manager;
  if (!existsSync(file)) return { json: { file, removed: false }, text: 'No service is installed.' };
  await manager.stop();
  rmSync(file);
  const text = reveal(`Stopped the gateway, and removed ${file}. The state directory is as it was.`);
  return { json: { file, removed: true }, text };
}

import { existsSync, rmSync } from 'node:fs';
import { STORE_VARIABLES } from '../../../infra/redis/variables.ts';
import { replaceFiles } from '../../../infra/starter/replace-files.ts';
import { loadConfig } from '../../../shared/config/load-config.ts';
import { type Env, pathFrom, stateDirOf } from '../../../shared/config/state-dir.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { reveal } from '../../../shared/text/invisible.ts';
import type { Result } from '../output.ts';
import type { ServiceManager } from './managers.ts';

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

/** `command` is the gateway's whole command line. Installing again replaces the service and restarts it. */
export async function install(manager: ServiceManager, command: [string, ...string[]], shell: Env): Promise<Result> {
  const [program, ...args] = command;
  const env = serviceEnv(shell);
  checkConfig(shell, env);
  manager.check();
  replaceFiles(new Map([[manager.file, manager.definition({ program, args, env })]]));
  const notes = await manager.start();
  const lines = [`Wrote ${manager.file}, and started the gateway. "ethos status" shows it.`, ...notes];
  return { json: { file: manager.file, notes }, text: reveal(lines.join('\n')) };
}

export async function uninstall(manager: ServiceManager): Promise<Result> {
  const { file } = manager;
  if (!existsSync(file)) return { json: { file, removed: false }, text: 'No service is installed.' };
  await manager.stop();
  rmSync(file);
  const text = reveal(`Stopped the gateway, and removed ${file}. The state directory is as it was.`);
  return { json: { file, removed: true }, text };
}

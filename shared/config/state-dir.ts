import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

export function stateDirOf(env: Env): string {
  return pathFrom(env.ETHOS_STATE_DIR || '~/.ethos', env);
}

/** No shell expands the `~` in a unit file, a Compose file or an MCP client's settings. */
export function pathFrom(setting: string, env: Env): string {
  return resolve(/^~(\/|$)/.test(setting) ? join(env.HOME || homedir(), setting.slice(1)) : setting);
}

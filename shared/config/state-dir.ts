import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

export function stateDirOf(env: Env): string {
  return pathFrom(env.ETHOS_STATE_DIR || '~/.ethos', env);
}

/** No shell expands the `~` in a unit file, a Compose file or an MCP client's settings. */
export function pathFrom(setting: string, env: Env): string {
  if (!/^~(\/|$)/.test(setting)) return resolve(setting);
  try {
    return resolve(join(env.HOME || homedir(), setting.slice(1)));
  } catch (cause) {
    // A container may run under a user id that /etc/passwd does not list.
    throw new Error(`Cannot find ${setting}, since this user has no home directory. Set HOME.`, { cause });
  }
}

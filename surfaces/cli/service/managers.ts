import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Env, pathFrom } from '../../../shared/config/state-dir.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { LAUNCHD_LABEL, launchdAgent, type Service, systemdUnit } from './definitions.ts';

const UNIT = 'ethos-outbox.service';

export interface ServiceManager {
  file: string;
  /** Tells the user where the gateway's log is. */
  logLine: string;
  definition(service: Service): string;
  /** Throws if this login has no such manager. */
  check(): void;
  /** Starts the service, or restarts it, and says for how long it stays up. */
  start(): Promise<string>;
  stop(): Promise<void>;
}

/** Each returns or throws why the program failed. */
function programs(env: Env) {
  function attempt(program: string, ...args: string[]): string | undefined {
    const { status, error, stderr } = spawnSync(program, args, { env, encoding: 'utf8' });
    if (status === 0) return undefined;
    const cause = error ? `${program} is not on PATH` : stderr.trim() || `it exited with ${status}`;
    return `"${[program, ...args].join(' ')}" failed: ${cause}`;
  }
  function run(program: string, ...args: string[]): void {
    const failure = attempt(program, ...args);
    if (failure) throw new OutboxError('UNAVAILABLE', failure);
  }
  return { attempt, run };
}

function unreachable(failure: string, fix: string): OutboxError {
  return new OutboxError('UNAVAILABLE', `${failure}\nNothing was changed. ${fix}`);
}

function systemd(env: Env): ServiceManager {
  const { attempt, run } = programs(env);
  return {
    file: join(pathFrom(env.XDG_CONFIG_HOME || '~/.config', env), 'systemd/user', UNIT),
    logLine: `Its log: journalctl --user -u ${UNIT} -f`,
    definition: systemdUnit,
    check() {
      const failure = attempt('systemctl', '--user', 'daemon-reload');
      const fix = 'Log in as this user, without su or sudo. With no systemd, supervise "ethos gateway start" yourself.';
      if (failure) throw unreachable(failure, fix);
    },
    async start() {
      run('systemctl', '--user', 'daemon-reload');
      run('systemctl', '--user', 'enable', UNIT);
      run('systemctl', '--user', 'restart', UNIT);
      const failure = attempt('loginctl', 'enable-linger');
      return failure
        ? `${failure}\nThe gateway stops when you log out, until you run: sudo loginctl enable-linger "$USER"`
        : 'It stays up when you log out, and starts at boot.';
    },
    stop: async () => run('systemctl', '--user', 'disable', '--now', UNIT),
  };
}

function launchd(env: Env): ServiceManager {
  const { attempt, run } = programs(env);
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${LAUNCHD_LABEL}`;
  const file = pathFrom(`~/Library/LaunchAgents/${LAUNCHD_LABEL}.plist`, env);
  const logFile = pathFrom(`~/Library/Logs/${LAUNCHD_LABEL}.log`, env);
  const isLoaded = () => !attempt('launchctl', 'print', target);

  /** `bootout` can return before the process has ended, and `bootstrap` fails until it has. */
  async function stop(): Promise<void> {
    if (isLoaded()) attempt('launchctl', 'bootout', target);
    for (let seconds = 0; isLoaded(); seconds++) {
      if (seconds === 60) throw new OutboxError('UNAVAILABLE', `It did not stop. Run: launchctl bootout ${target}`);
      await sleep(1000);
    }
  }

  return {
    file,
    logLine: `Its log: ${logFile}`,
    definition: (service) => launchdAgent(service, logFile),
    check() {
      const failure = attempt('launchctl', 'print', domain);
      if (failure) throw unreachable(failure, "Log in at this Mac's screen first.");
    },
    async start() {
      await stop();
      mkdirSync(dirname(logFile), { recursive: true });
      run('launchctl', 'bootstrap', domain, file);
      return 'It runs whenever you are logged in to this Mac.';
    },
    stop,
  };
}

export function serviceManager(platform: NodeJS.Platform, env: Env): ServiceManager {
  if (platform === 'linux') return systemd(env);
  if (platform === 'darwin') return launchd(env);
  throw new OutboxError('INVALID_INPUT', 'A service needs Linux or macOS. Supervise "ethos gateway start" yourself.');
}

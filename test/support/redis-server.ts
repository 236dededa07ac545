import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findServerProgram } from '../../infra/redis/server-program.ts';
import { reportsTornTail, trimTornTail } from '../../infra/redis/torn-tail.ts';
import { freePort } from './free-port.ts';

export interface RedisServer {
  url: string;
  port: number;
  /** Where its data is. */
  dir: string;
  /** Of the running process: it changes on a restart. */
  readonly pid: number;
  /** `kill -9`. The data stays. */
  kill(): Promise<void>;
  /** Kills the server if it is running, and starts it on the same port and data. */
  restart(): Promise<void>;
  freeze(): void;
  thaw(): void;
  /** Ends the server and deletes its data. */
  stop(): Promise<void>;
}

interface ServerOptions {
  /** Appended to the defaults, so they override them. With `--sentinel` among them, the server is a Sentinel. */
  args?: string[];
  binary?: string;
  /** The folder in which its own is made. */
  under?: string;
}

const DURABLE = 'appendonly yes\nappendfsync always\naof-load-truncated no\nsave ""\n';

/**
 * A folder in memory, where the machine has a roomy one. A busy disk can take over a second to sync, and the outbox
 * takes a Redis that is silent for so long to be down.
 */
export function stallFreeFolder(): string {
  const room = existsSync('/dev/shm') && statfsSync('/dev/shm');
  return room && room.bavail * room.bsize > 2 ** 30 ? '/dev/shm' : tmpdir();
}

/** A durable server of the caller's own, on a free loopback port. */
export async function startRedisServer({
  args = [],
  binary,
  under = tmpdir(),
}: ServerOptions = {}): Promise<RedisServer> {
  const program = binary ?? findServerProgram(process.env.PATH);
  const dir = mkdtempSync(join(under, 'ethos-redis-'));
  // A Sentinel keeps what it learns in its config file, and will not start without one.
  const config = join(dir, 'server.conf');
  writeFileSync(config, args.includes('--sentinel') ? '' : DURABLE);

  const port = await freePort();
  let child: ChildProcess | undefined;
  const launch = () => {
    const all = [config, '--port', String(port), '--bind', '127.0.0.1', '--dir', dir, ...args];
    child = spawn(program, all, { stdio: ['ignore', 'pipe', 'pipe'] });
    return ready(child);
  };
  // A fork that saves or rewrites the data outlives the server, and goes on writing to the folder. It holds the server's
  // pipes, so `close` waits for it too, and `exit` would not.
  const kill = async () => {
    if (child?.kill('SIGKILL')) await once(child, 'close');
  };
  // Even `kill -9` can tear a write, and the server then waits for its operator.
  const repair = async (error: Error) => {
    if (!reportsTornTail(error.message)) throw error;
    const lock = openSync(config, 'r');
    await trimTornTail(dir, program, lock).finally(() => closeSync(lock));
    await launch();
  };
  const discard = () => {
    process.off('exit', discard);
    child?.kill('SIGKILL');
    rmSync(dir, { recursive: true, force: true });
  };
  process.setMaxListeners(process.getMaxListeners() + 1).on('exit', discard);

  await launch().catch((error) => {
    discard();
    throw error;
  });

  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    dir,
    get pid() {
      return Number(child?.pid);
    },
    kill,
    restart: () => kill().then(launch).catch(repair),
    freeze: () => void child?.kill('SIGSTOP'),
    thaw: () => void child?.kill('SIGCONT'),
    stop: () => kill().then(discard),
  };
}

function ready(child: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer) => {
      log = (log + chunk).slice(-8192);
      if (/ready to accept connections|Sentinel ID is/i.test(log)) resolve();
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.once('error', reject);
    child.once('close', () => reject(new Error(`${child.spawnfile} did not start:\n${log}`)));
  });
}

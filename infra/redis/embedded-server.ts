// Starts the server of one folder, or finds it running. The server inherits an exclusive lock on `server.lock` and
// holds it for life, so a second one can never open the same files.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { askServer } from './ask-server.ts';
import { requireDiskSpace } from './disk-space.ts';
import { tryLock } from './file-lock.ts';
import { loggedWithin, openNewLog, readLog } from './server-log.ts';
import { findServerProgram } from './server-program.ts';
import type { SocketPath } from './socket-path.ts';
import { reportsTornTail, trimTornTail } from './torn-tail.ts';
import { REACH_DEADLINE_MS } from './unreachable.ts';

export const SOCKET_FILE = 'redis.sock';
const PID_FILE = 'redis.pid';
export const POLL_MS = 10;

/** How long a server may take to open its socket, or to exit, on a busy machine. */
export const TURNOVER_DEADLINE_MS = 10_000;

/** Returns whether `ms` have passed since. The clock is monotonic, and unlike `performance` costs nothing to load. */
export function deadlineIn(ms: number): () => boolean {
  const end = process.uptime() + ms / 1000;
  return () => process.uptime() >= end;
}

/** The first start may only discover a torn tail, which the second trims. */
const START_TRIES = 2;

const SETTINGS = {
  port: '0',
  // Relative to the server's working directory, so it fits however deep the folder is.
  unixsocket: SOCKET_FILE,
  unixsocketperm: '700',
  // For the operator alone: nothing here trusts it.
  pidfile: PID_FILE,
  appendonly: 'yes',
  appendfsync: 'always',
  // See torn-tail.ts.
  'aof-load-truncated': 'no',
  'maxmemory-policy': 'noeviction',
  save: '',
  loglevel: 'warning',
};

export interface EmbeddedServer {
  folder: string;
  socket: SocketPath;
  searchPath: string | undefined;
}

/** A connection to the folder's server, once that has loaded its data. Starts the server if none is running. */
export async function connectOrStart(server: EmbeddedServer): Promise<Socket> {
  const { folder, socket } = server;
  const ours: ChildProcess[] = [];
  let isOverdue = deadlineIn(REACH_DEADLINE_MS);
  for (let first = true; ; first = false) {
    const answer = await askServer(socket, 'PING');
    if (typeof answer !== 'string') return answer;
    if (answer === 'loading') isOverdue = deadlineIn(TURNOVER_DEADLINE_MS);
    if (answer === 'absent' && ours.every((child) => (child.exitCode ?? child.signalCode) !== null)) {
      if (ours.length === START_TRIES) {
        throw new Error(`its server stopped while starting (${readLog(folder).split('\n').at(-1)})`);
      }
      const child = await start(server);
      if (child) ours.push(child);
    }
    const stuck = answer === 'silent' && first;
    if (stuck || (isOverdue() && !loggedWithin(folder, TURNOVER_DEADLINE_MS))) {
      throw new Error(`its server (the process in ${PID_FILE}) is running but does not answer`);
    }
    await sleep(POLL_MS);
  }
}

/** Resolves once no server has the folder's files open. Only the last user may call it. */
export async function stopServer({ folder, socket }: EmbeddedServer): Promise<void> {
  const isOverdue = deadlineIn(TURNOVER_DEADLINE_MS);
  while (!isOverdue()) {
    const lock = lockFiles(folder);
    if (lock !== undefined) return closeSync(lock);
    // Asked through the socket, never by a signal: a recorded pid may be another process's by now.
    const answer = await askServer(socket, 'SHUTDOWN');
    if (answer === 'silent') return;
    if (typeof answer !== 'string') answer.destroy();
    await sleep(POLL_MS);
  }
}

function lockFiles(folder: string): number | undefined {
  return tryLock(join(folder, 'server.lock'), 'exclusive');
}

/** Undefined if another server has the files: one that is starting, or one that has not quite exited. */
async function start({ folder, searchPath }: EmbeddedServer): Promise<ChildProcess | undefined> {
  const lock = lockFiles(folder);
  if (lock === undefined) return undefined;
  try {
    requireDiskSpace(folder);
    // Redis and Valkey cannot read each other's newer snapshots, so stay with the one that wrote the data.
    const note = join(folder, 'server-program');
    const program = findServerProgram(searchPath, existsSync(note) ? readFileSync(note, 'utf8') : undefined);
    if (reportsTornTail(readLog(folder))) await trimTornTail(folder, program, lock);
    const log = openNewLog(folder);
    const args = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, value]);
    // Detached, so that Ctrl-C reaches only the gateway, which needs its store to finish the calls in flight.
    // It gets little of the environment, where bot tokens may be.
    const env = { PATH: searchPath, HOME: process.env.HOME };
    const child = spawn(program, args, { cwd: folder, detached: true, env, stdio: ['ignore', log, log, lock] });
    closeSync(log);
    await once(child, 'spawn');
    child.unref();
    if (!existsSync(note)) writeFileSync(note, basename(program));
    return child;
  } finally {
    closeSync(lock);
  }
}

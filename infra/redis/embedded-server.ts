// Starts the server of one folder, or finds it running. The server inherits an exclusive lock on `server.lock` and
// holds it for life, so a second one can never open the same files.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from './file-lock.ts';
import { findServerProgram } from './server-program.ts';
import type { SocketPath } from './socket-path.ts';
import { REACH_DEADLINE_MS } from './unreachable.ts';

export const SOCKET_FILE = 'redis.sock';
export const LOG_FILE = 'redis.log';
export const POLL_MS = 10;

/** How long a server may take to open its socket, or to exit, on a busy machine. */
export const TURNOVER_DEADLINE_MS = 10_000;

const SETTINGS = {
  port: '0',
  // Relative to the server's working directory, so it fits however deep the folder is.
  unixsocket: SOCKET_FILE,
  unixsocketperm: '700',
  appendonly: 'yes',
  appendfsync: 'always',
  // A write that a crash cut short was never acknowledged, so dropping it loses nothing.
  'aof-load-truncated': 'yes',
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
  let ours: { exited: boolean } | undefined;
  let deadline = performance.now() + TURNOVER_DEADLINE_MS;
  while (performance.now() < deadline) {
    server.socket.prepare();
    const answer = await ping(server.socket.path);
    if (answer === 'silent') throw new Error('its server is running but does not answer');
    if (answer === 'loading') deadline = performance.now() + TURNOVER_DEADLINE_MS;
    else if (answer !== 'absent') return answer;
    else if (ours?.exited) throw new Error(`its server stopped while starting (${lastLogLine(server.folder)})`);
    else ours ??= await start(server);
    await sleep(POLL_MS);
  }
  throw new Error(`a server holds its files but is not listening on ${SOCKET_FILE}`);
}

/** Resolves once no server has the folder's files open. */
export async function serverExit(folder: string): Promise<void> {
  const deadline = performance.now() + TURNOVER_DEADLINE_MS;
  while (performance.now() < deadline) {
    const lock = lockFiles(folder);
    if (lock !== undefined) return closeSync(lock);
    await sleep(POLL_MS);
  }
}

function lockFiles(folder: string): number | undefined {
  return tryLock(join(folder, 'server.lock'), 'exclusive');
}

async function ping(path: string): Promise<Socket | 'absent' | 'loading' | 'silent'> {
  const socket = connect(path).on('error', () => {});
  let timer: NodeJS.Timeout | undefined;
  const answer = await new Promise<Socket | 'absent' | 'loading' | 'silent'>((resolve) => {
    // If it was this process that stalled, the reply is already waiting: let it be read first.
    timer = setTimeout(() => setImmediate(resolve, 'silent'), REACH_DEADLINE_MS);
    socket.once('close', () => resolve('absent'));
    socket.once('data', (data) => {
      const reply = String(data);
      if (reply.startsWith('-LOADING')) resolve('loading');
      // Any other error (a full disk, say) is for the operation that meets it to report; reads may still work.
      else resolve(socket);
    });
    socket.write('PING\r\n');
  });
  clearTimeout(timer);
  if (answer !== socket) socket.destroy();
  return answer;
}

/** Undefined if another server has the files: one that is starting, or one that has not quite exited. */
async function start({ folder, searchPath }: EmbeddedServer): Promise<{ exited: boolean } | undefined> {
  const lock = lockFiles(folder);
  if (lock === undefined) return undefined;
  try {
    // Redis and Valkey cannot read each other's newer snapshots, so stay with the one that wrote the data.
    const note = join(folder, 'server-program');
    const program = findServerProgram(searchPath, existsSync(note) ? readFileSync(note, 'utf8') : undefined);
    const log = openSync(join(folder, LOG_FILE), 'w', 0o600);
    const args = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, value]);
    // Detached, so that Ctrl-C reaches only the gateway, which needs its store to finish the calls in flight.
    // It gets no environment, where bot tokens may be.
    const child = spawn(program, args, { cwd: folder, detached: true, env: {}, stdio: ['ignore', log, log, lock] });
    closeSync(log);
    const state = { exited: false };
    child.once('exit', () => {
      state.exited = true;
    });
    await once(child, 'spawn');
    child.unref();
    if (!existsSync(note)) writeFileSync(note, basename(program));
    return state;
  } finally {
    closeSync(lock);
  }
}

function lastLogLine(folder: string): string | undefined {
  return readFileSync(join(folder, LOG_FILE), 'utf8').trim().split('\n').at(-1);
}

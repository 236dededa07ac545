// Every process that uses the embedded server holds a shared lock on `users.lock`. The one that can turn it into an
// exclusive lock is the last, and stops the server; a newcomer waits for its shared lock meanwhile, then starts anew.
import { closeSync, existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf, type OutboxError } from '../../shared/errors.ts';
import {
  connectOrStart,
  deadlineIn,
  type EmbeddedServer,
  POLL_MS,
  SOCKET_FILE,
  stopServer,
  TURNOVER_DEADLINE_MS,
} from './embedded-server.ts';
import { tryLock } from './file-lock.ts';
import { LOG_FILE } from './server-log.ts';
import { shortSocketPath } from './socket-path.ts';
import { makePrivateFolder, rememberKind } from './store-kind.ts';
import { unreachable } from './unreachable.ts';

const USERS_LOCK = 'users.lock';
const RESTART_RETRY_MS = 500;

interface EmbeddedStore {
  socketPath: string;
  /** Why the server is down, while it cannot be restarted. */
  outage(): OutboxError | undefined;
  release(): Promise<void>;
}

/** Uses the server of `folder` until `release`, starting it now and again whenever it dies. */
export async function joinEmbeddedStore(folder: string, searchPath: string | undefined): Promise<EmbeddedStore> {
  const server = { folder, searchPath, socket: shortSocketPath(join(folder, SOCKET_FILE)) };
  let membership: number | undefined;
  try {
    makePrivateFolder(folder);
    membership = await joinUsers(folder);
    const connection = await connectOrStart(server);
    // Only now: someone who has no server to start may go on to set REDIS_URL.
    rememberKind(folder, 'embedded');
    return keepRunning(server, membership, connection);
  } catch (error) {
    if (membership !== undefined) closeSync(membership);
    server.socket.remove();
    throw startFailure(folder, error);
  }
}

function startFailure(folder: string, error: unknown): OutboxError {
  if (hasCode(error, 'UNAVAILABLE')) return error;
  return unreachable(`the embedded store in ${folder}`, messageOf(error), `See ${LOG_FILE} there, or set REDIS_URL.`);
}

async function joinUsers(folder: string): Promise<number> {
  const isOverdue = deadlineIn(TURNOVER_DEADLINE_MS);
  while (!isOverdue()) {
    const lock = tryLock(join(folder, USERS_LOCK), 'shared');
    if (lock !== undefined) return lock;
    await sleep(POLL_MS);
  }
  throw new Error('another ethos process is still stopping its server');
}

function keepRunning(server: EmbeddedServer, membership: number, first: Socket): EmbeddedStore {
  let connection = first;
  let restarting: Promise<void> | undefined;
  let outage: OutboxError | undefined;
  let released: Promise<void> | undefined;

  function watch(socket: Socket) {
    connection = socket.unref().resume();
    socket.once('close', () => {
      if (!released) restarting = restart();
    });
  }

  async function restart() {
    try {
      watch(await connectOrStart(server));
      outage = undefined;
    } catch (error) {
      outage = startFailure(server.folder, error);
      setTimeout(() => {
        if (!released) restarting = restart();
      }, RESTART_RETRY_MS).unref();
    }
  }

  /** The exclusive lock, if this was the last user. */
  function leave(): number | undefined {
    process.off('exit', leaveAtExit);
    closeSync(membership);
    if (existsSync(server.folder)) return tryLock(join(server.folder, USERS_LOCK), 'exclusive');
    // With its folder deleted, nobody could ever find this server again.
    connection.write('SHUTDOWN\r\n');
    return undefined;
  }

  /** For a process that exits without `release`. It cannot wait, but a short write to a socket is made at once. */
  function leaveAtExit() {
    if (leave() !== undefined) connection.write('SHUTDOWN\r\n');
    server.socket.remove();
  }

  async function release() {
    await restarting;
    const last = leave();
    if (last !== undefined) await stopServer(server).finally(() => closeSync(last));
    connection.destroy();
    server.socket.remove();
  }

  watch(first);
  process.on('exit', leaveAtExit);
  return { socketPath: server.socket.path, outage: () => outage, release: () => (released ??= release()) };
}

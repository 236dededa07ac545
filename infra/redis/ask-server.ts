import { connect, type Socket } from 'node:net';
import type { SocketPath } from './socket-path.ts';
import { REACH_DEADLINE_MS } from './unreachable.ts';

/** The open connection, if the server replied. */
type Answer = Socket | 'absent' | 'loading' | 'silent';

/** Sends one command to the embedded server, without the cost of loading a Redis client. */
export async function askServer(socket: SocketPath, command: 'PING' | 'SHUTDOWN'): Promise<Answer> {
  socket.prepare();
  // Every error is followed by a close.
  const connection = connect(socket.path).on('error', () => {});
  let timer: NodeJS.Timeout | undefined;
  const answer = await new Promise<Answer>((resolve) => {
    // If it was this process that stalled, the reply is already waiting: let it be read first.
    timer = setTimeout(() => setImmediate(resolve, 'silent'), REACH_DEADLINE_MS);
    connection.once('close', () => resolve('absent'));
    // Any other error (a full disk, say) is for the operation that meets it to report: reads may still work.
    connection.once('data', (reply) => resolve(String(reply).startsWith('-LOADING') ? 'loading' : connection));
    connection.write(`${command}\r\n`);
  });
  clearTimeout(timer);
  if (answer !== connection) connection.destroy();
  return answer;
}

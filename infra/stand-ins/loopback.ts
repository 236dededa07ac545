import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { StandIn } from './stand-in.ts';

export const LOOPBACK = '127.0.0.1';

type Listening = Pick<StandIn, 'stopListening' | 'resumeListening' | 'close'> & { port: number };

export async function listenOnLoopback(server: Server): Promise<Listening> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  async function listen(port: number): Promise<void> {
    if (!server.listening) await once(server.listen({ port, host: LOOPBACK, backlog: 4096 }), 'listening');
  }

  async function stopListening(): Promise<void> {
    if (!server.listening) return;
    const closed = once(server.close(), 'close');
    for (const socket of sockets) socket.destroy();
    await closed;
  }

  await listen(0);
  const { port } = server.address() as AddressInfo;
  return { port, stopListening, resumeListening: () => listen(port), close: stopListening };
}

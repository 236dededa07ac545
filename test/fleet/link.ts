import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../../infra/stand-ins/loopback.ts';

/** The network between a host and a server on loopback. */
export async function startLink(serverPort: number) {
  let farPort = serverPort;
  const open = new Set<Socket>();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: farPort, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      open.add(from);
      from.pipe(to);
      from.on('error', () => {}).on('close', () => open.delete(from) && to.destroy());
    }
  });
  const { port, close } = await listenOnLoopback(server);
  return {
    url: `redis://127.0.0.1:${port}`,
    /** The open connections carry nothing more and are never reset, as when a NAT forgets them. New ones work. */
    forget() {
      for (const socket of open) socket.unpipe().resume();
    },
    /** New connections go to another server and open ones stay, as when a name's address changes. */
    redirect(to: number) {
      farPort = to;
    },
    close,
  };
}

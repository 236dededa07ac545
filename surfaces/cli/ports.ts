import { once } from 'node:events';
import { createServer } from 'node:net';

/** Whether another program listens there. Any other fault is left for the gateway to report. */
export async function isPortInUse(host: string, port: number): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    await once(server.close(), 'close');
    return false;
  } catch (error) {
    return Object(error).code === 'EADDRINUSE';
  }
}

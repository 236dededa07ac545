import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the ports that Linux and macOS hand to a listener on port 0 or to an outgoing connection. */
const [LOWEST, HIGHEST] = [20_000, 32_000];

/**
 * A loopback port that nothing listens on, and that no other test gets while this process lives, so a server can also
 * be restarted on it. The UDP port of the same number is the lock that other processes see.
 */
export async function freePort(): Promise<number> {
  const port = randomInt(LOWEST, HIGHEST);
  const lock = createSocket('udp4').unref();
  try {
    await once(lock.bind(port, '127.0.0.1'), 'listening');
    const probe = createServer().listen(port, '127.0.0.1');
    await once(probe, 'listening');
    await once(probe.close(), 'close');
    return port;
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return freePort();
  }
}

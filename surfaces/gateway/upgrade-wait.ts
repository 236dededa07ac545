// Until its store is in the current format a gateway has no API. Meanwhile it answers probes, and says why it waits.
import { createServer, type Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { OpenOptions } from '../../queues/open-store.ts';
import { errorBody } from '../../shared/api/error-body.ts';
import { OutboxError } from '../../shared/errors.ts';
import { SECOND } from '../../shared/limits.ts';
import type { Listen } from './roles.ts';

export function upgradeWait(log: Logger, listen: Listen | undefined, stop: Promise<unknown>) {
  let server: Server | undefined;
  let message = '';

  function announce(why: string): void {
    if (why !== message) log.warn(why);
    message = why;
    if (!listen || server) return;
    server = createServer((request, response) => {
      const isAlive = request.url === '/healthz';
      response.writeHead(isAlive ? 200 : 503, { 'content-type': 'application/json', connection: 'close' });
      response.end(JSON.stringify(isAlive ? { ok: true } : errorBody(new OutboxError('UNAVAILABLE', message))));
    });
    // The host that it waits for may have the port. The log still says why.
    server.on('error', () => (server = undefined)).listen(listen.port, listen.host);
  }

  const options: OpenOptions = {
    onUpgrade: () => announce('Not ready: upgrading the store.'),
    async whileBlocked(reason) {
      announce(`Not ready: waiting for the store, since ${reason}.`);
      if (await Promise.race([stop.then(() => true), sleep(SECOND / 2)])) {
        throw new OutboxError('UNAVAILABLE', 'Stopped before the store could be upgraded. Nothing was changed.');
      }
    },
  };
  return { options, end: () => void server?.close().closeAllConnections() };
}

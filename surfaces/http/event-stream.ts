// Tells the pane that something it may see has changed, and nothing more: the pane then reads through the API.
import { ACCESS } from '../../queues/changes.ts';
import { hasCode } from '../../shared/errors.ts';
import { maySee } from '../../shared/principal.ts';
import { EVENTS_PATH } from '../web/server-paths.ts';
import { authenticate, authenticateAs } from './authenticate.ts';
import type { Routes } from './context.ts';

/** However many changes fall in this time, they make one event. */
const GATHER_MS = 300;

export const eventStream: Routes = (app, context) => {
  const { store, closing } = context;

  app.get(EVENTS_PATH, { exposeHeadRoute: false }, async (request, reply) => {
    let principal = await authenticateAs(context, request, ['approver', 'admin']);
    const stream = reply.hijack().raw;
    // The caller may have hung up, or the server begun to close, while the key was looked up.
    if (stream.destroyed || closing.aborted) return void stream.destroy();
    stream.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
    });

    function write(event: string) {
      // A reader that has stalled already has an event waiting.
      if (!stream.writableEnded && !stream.writableNeedDrain) stream.write(`event: ${event}\ndata: {}\n\n`);
    }

    async function sendIfSignedIn(event: string) {
      try {
        principal = await authenticate(context, request);
        write(event);
      } catch (error) {
        if (hasCode(error, 'UNAUTHENTICATED')) write('signed-out');
        end();
      }
    }

    let gathering: NodeJS.Timeout | undefined;
    function gather(event: string) {
      gathering ??= setTimeout(() => {
        gathering = undefined;
        void sendIfSignedIn(event);
      }, GATHER_MS);
    }
    const stopListening = store.changes.listen('*', ({ personalityId }) => {
      if (maySee(principal, personalityId)) gather('change');
    });
    const stopWatchingAccess = store.changes.listen(ACCESS, () => sendIfSignedIn('heartbeat'));
    const heartbeat = setInterval(() => sendIfSignedIn('heartbeat'), store.windows.heartbeatMs);

    function end() {
      stopListening();
      stopWatchingAccess();
      clearTimeout(gathering);
      clearInterval(heartbeat);
      closing.removeEventListener('abort', end);
      stream.end();
    }
    closing.addEventListener('abort', end);
    stream.once('close', end);
    stream.flushHeaders();
    // The pane reads again on this, by which time the subscription has had time to start.
    gather('ready');
  });
};

// Bull Board runs as an app of its own that listens nowhere, and is loaded at the first visit. Only GET requests are
// passed to it: its own read-only mode is set queue by queue, and is no guard for the routes that span them.
import { type FastifyReply, fastify } from 'fastify';
import { ERROR_STATUS, OutboxError } from '../../shared/errors.ts';
import { authenticateAs } from './authenticate.ts';
import type { HttpContext, Routes } from './context.ts';

const BASE_PATH = '/admin/queues';

const HEADERS = {
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'self'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

/** Its page asks Google for fonts. */
const OUTSIDE_LINKS = /<link [^>]*href="https?:[^>]*>/g;

const WAY_BACK =
  '<a href="/fleet" style="position:fixed;right:1rem;bottom:1rem;z-index:9999;padding:.5rem 1rem;border-radius:.5rem;' +
  'background:#1f2937;color:#fff;font:1rem system-ui">Back to the outbox</a>';

const REFUSALS: Partial<Record<OutboxError['code'], string>> = {
  UNAUTHENTICATED: 'Sign in to the outbox as an admin, then open Queues on the Fleet page.',
  FORBIDDEN: 'Only an admin can see the queues.',
  UNAVAILABLE: 'The store cannot be reached. Reload this page once it is back.',
};

/** For a person in a browser. Any other error is left to the API's handler. */
function refusalPage(error: unknown, reply: FastifyReply) {
  if (!(error instanceof OutboxError) || !REFUSALS[error.code]) throw error;
  const page = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Outbox queues</title>
<main style="max-width:32rem;margin:20vh auto;padding:1rem;font:1rem/1.5 system-ui"><h1>Queues</h1>
<p>${REFUSALS[error.code]}</p><a href="/fleet">Go to the outbox</a></main></html>`;
  return reply
    .status(ERROR_STATUS[error.code])
    .headers({ ...HEADERS, 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' })
    .send(page);
}

async function openBoard(context: HttpContext) {
  const [{ createBullBoard }, { BullMQAdapter }, { FastifyAdapter }, { viewQueues }] = await Promise.all([
    import('@bull-board/api'),
    import('@bull-board/api/bullMQAdapter'),
    import('@bull-board/fastify'),
    import('../../queues/fleet/queue-views.ts'),
  ]);
  const views = viewQueues(context);
  const serverAdapter = new FastifyAdapter();
  // Finding a queue's workers takes a CLIENT LIST for each queue at each poll. `ethos status` names the hosts.
  const uiConfig = { boardTitle: 'Outbox queues', showWorkers: false };
  const { replaceQueues } = createBullBoard({ queues: [], serverAdapter, options: { uiConfig } });
  const app = fastify({ routerOptions: { ignoreTrailingSlash: true } });
  await app.register(serverAdapter.registerPlugin(), { prefix: BASE_PATH });

  return {
    async get(url: string) {
      if (url.startsWith(`${BASE_PATH}/api/`)) {
        replaceQueues((await views.current()).map((queue) => new BullMQAdapter(queue, { readOnlyMode: true })));
      }
      return app.inject({ method: 'GET', url });
    },
    close: () => Promise.all([app.close(), views.close()]),
  };
}

export const bullBoardRoutes: Routes = (app, context) => {
  let board: ReturnType<typeof openBoard> | undefined;
  app.addHook('onClose', async () => void (await (await board)?.close()));

  for (const path of [BASE_PATH, `${BASE_PATH}/*`]) {
    app.get(path, async (request, reply) => {
      try {
        await authenticateAs(context, request, ['admin']);
      } catch (error) {
        if (request.headers.accept?.includes('text/html')) return refusalPage(error, reply);
        throw error;
      }
      board ??= openBoard(context);
      const answer = await (await board).get(request.url);
      const type = String(answer.headers['content-type'] ?? 'text/plain');
      const isAsset = answer.statusCode === 200 && request.url.startsWith(`${BASE_PATH}/static/`);
      return reply
        .status(answer.statusCode)
        .headers({ ...HEADERS, 'content-type': type, 'cache-control': isAsset ? 'private, max-age=3600' : 'no-store' })
        .send(
          type.startsWith('text/html')
            ? answer.body.replace(OUTSIDE_LINKS, '').replace('</body>', `${WAY_BACK}</body>`)
            : answer.rawPayload,
        );
    });
  }
};

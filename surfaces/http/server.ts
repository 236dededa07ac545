import { setMaxListeners } from 'node:events';
import { fastify } from 'fastify';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { LIMITS, MINUTE, SECOND } from '../../shared/limits.ts';
import type { Running, WorkerContext } from '../../workers/role.ts';
import type { Listen } from '../gateway/roles.ts';
import { intakeRoutes } from '../intake/routes.ts';
import { apiRoutes } from './api-routes.ts';
import { limitBodies } from './body-limits.ts';
import { bullBoardRoutes } from './bull-board.ts';
import type { Routes } from './context.ts';
import { answerErrors, refusePath } from './errors.ts';
import { eventStream } from './event-stream.ts';
import { fileRoutes } from './file-routes.ts';
import { healthRoutes } from './health.ts';
import { jsonBodies } from './json-bodies.ts';
import { mcpRoute } from './mcp.ts';
import { metricsRoute } from './metrics.ts';
import { oidcRoutes } from './oidc-routes.ts';
import { openApiRoute } from './openapi.ts';
import { paneFiles } from './pane-files.ts';
import { platformWebhooks } from './platform-webhooks.ts';
import { sessionRoutes } from './session-routes.ts';

const ROUTE_GROUPS: Routes[] = [
  apiRoutes,
  fileRoutes,
  healthRoutes,
  openApiRoute,
  platformWebhooks,
  intakeRoutes,
  metricsRoute,
  bullBoardRoutes,
  mcpRoute,
  sessionRoutes,
  oidcRoutes,
  eventStream,
  paneFiles,
];

/** zod checks all input. Without this, Fastify would load Ajv and its own serializer, which cost megabytes. */
function noJsonSchemas(): never {
  throw new Error('Routes take no JSON Schema.');
}

export async function startServer(worker: WorkerContext, listen: Listen): Promise<Running & { url: string }> {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const context = { ...worker, closing: closing.signal };
  const app = fastify({
    bodyLimit: LIMITS.anonymousRequestBytes,
    // For a large file on a slow line. Every other body has a shorter deadline, in body-limits.ts.
    requestTimeout: 10 * MINUTE,
    http: { headersTimeout: 30 * SECOND },
    routerOptions: { maxParamLength: LIMITS.nameLength, ignoreTrailingSlash: true },
    // Fastify's own answer while closing is not in our error format; such a request is simply served.
    return503OnClosing: false,
    schemaController: { compilersFactory: { buildValidator: noJsonSchemas, buildSerializer: noJsonSchemas } },
    frameworkErrors: (_error, _request, reply) => refusePath(reply),
  });
  answerErrors(app, worker.log);
  limitBodies(app, worker.store.windows);
  jsonBodies(app);
  for (const routes of ROUTE_GROUPS) app.register(async (scope) => routes(scope, context));

  await app.ready();
  const url = await app.listen(listen).catch((error) => {
    const fix = 'Choose another with --port or --host.';
    throw new OutboxError(
      'INVALID_INPUT',
      `Cannot listen on ${listen.host}:${listen.port} (${messageOf(error)}). ${fix}`,
    );
  });
  await worker.host.listenAt(url);
  worker.log.info(`listening on ${url}`);
  return {
    url,
    async stop() {
      closing.abort();
      // A connection whose long poll has just ended would otherwise stay open for the keep-alive time.
      const sweeper = setInterval(() => app.server.closeIdleConnections(), 50);
      const cutOff = setTimeout(() => app.server.closeAllConnections(), 5000);
      await app.close();
      clearInterval(sweeper);
      clearTimeout(cutOff);
    },
  };
}

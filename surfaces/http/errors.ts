import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { DamagedFileError } from '../../queues/files/read.ts';
import { errorBody } from '../../shared/api/error-body.ts';
import { ERROR_STATUS, messageOf, OutboxError } from '../../shared/errors.ts';

/** Undefined for a fault of the server's own. */
function refusalOf(error: FastifyError | OutboxError, request: FastifyRequest): OutboxError | undefined {
  if (error instanceof OutboxError) return error;
  if ((error as Error) instanceof DamagedFileError)
    return new OutboxError('NOT_FOUND', `Cannot serve it: ${error.message}. Upload it again.`);
  if (error.statusCode === 413) {
    const bytes = request.routeOptions.bodyLimit;
    const size = bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes / 1024} KiB`;
    return new OutboxError('TOO_LARGE', `A request to this route may be at most ${bytes} bytes (${size}).`);
  }
  if (error.statusCode === 415)
    return new OutboxError('INVALID_INPUT', 'Send JSON, with Content-Type: application/json.');
  return error.statusCode && error.statusCode < 500 ? new OutboxError('INVALID_INPUT', error.message) : undefined;
}

function refuse(reply: FastifyReply, error: OutboxError): void {
  if (error.code === 'UNAUTHENTICATED') reply.header('www-authenticate', 'Bearer');
  void reply.status(ERROR_STATUS[error.code]).send(errorBody(error));
}

/** For a path that the router cannot read, which reaches no error handler. */
export function refusePath(reply: FastifyReply): void {
  refuse(reply, new OutboxError('INVALID_INPUT', 'The path holds a bad percent-escape, or a part that is too long.'));
}

/** Makes every failure answer with the API's error body. */
export function answerErrors(app: FastifyInstance, log: Logger): void {
  app.setErrorHandler<FastifyError | OutboxError>((error, request, reply) => {
    const refusal = refusalOf(error, request);
    if (refusal) return refuse(reply, refusal);
    log.error({ route: request.routeOptions.url, cause: messageOf(error) }, 'request failed');
    const message = "The outbox hit an error of its own, so the request may have applied. See the host's log.";
    refuse(reply, new OutboxError('UNCERTAIN', message));
  });
  const notFound = async (request: FastifyRequest) => {
    throw new OutboxError('NOT_FOUND', `There is no ${request.method} route here. /openapi.json lists them.`);
  };
  app.setNotFoundHandler(notFound);
  // Fastify would read the whole body before it calls that handler.
  app.addHook('onRequest', async (request) => (request.is404 ? notFound(request) : undefined));
}

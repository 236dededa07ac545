import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { ERROR_STATUS, messageOf, OutboxError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';

function refusalOf(error: FastifyError | OutboxError): OutboxError | undefined {
  if (error instanceof OutboxError) return error;
  if (error.statusCode === 413)
    return new OutboxError('TOO_LARGE', `A request may be at most ${LIMITS.requestBytes} bytes (1 MiB).`);
  if (error.statusCode === 415)
    return new OutboxError('INVALID_INPUT', 'Send JSON, with Content-Type: application/json.');
  return error.statusCode && error.statusCode < 500 ? new OutboxError('INVALID_INPUT', error.message) : undefined;
}

/** For a path that the router cannot read, which reaches no error handler. */
export function refusePath(reply: FastifyReply): void {
  const message = 'The path holds a bad percent-escape, or a part that is too long.';
  void reply.status(ERROR_STATUS.INVALID_INPUT).send({ error: { code: 'INVALID_INPUT', message } });
}

/** Every failure is `{error:{code,message}}`. */
export function answerErrors(app: FastifyInstance, log: Logger): void {
  app.setErrorHandler<FastifyError | OutboxError>((error, request, reply) => {
    const refusal = refusalOf(error);
    if (!refusal) log.error({ route: request.routeOptions.url, cause: messageOf(error) }, 'request failed');
    const { code, message } =
      refusal ??
      new OutboxError(
        'UNCERTAIN',
        "The outbox hit an error of its own, so the request may have applied. See the host's log.",
      );
    if (code === 'UNAUTHENTICATED') reply.header('www-authenticate', 'Bearer');
    return reply.status(ERROR_STATUS[code]).send({ error: { code, message } });
  });
  app.setNotFoundHandler((request) => {
    throw new OutboxError('NOT_FOUND', `There is no ${request.method} route here. /openapi.json lists them.`);
  });
}

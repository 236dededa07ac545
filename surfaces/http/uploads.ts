// A request's body is held in memory until its last byte arrives. So every route starts with a small size limit and a
// short deadline, and only `authenticated` lifts them, after it has checked the caller from the headers alone.
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { LIMITS } from '../../shared/limits.ts';

const deadlines = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** Closes the connection of a caller who is not authenticated and has not sent the whole body in time. */
export function limitAnonymousUploads(app: FastifyInstance, deadlineMs: number): void {
  app.server.prependListener('request', (request: IncomingMessage) => {
    if (!request.headers['content-length'] && !request.headers['transfer-encoding']) return;
    const deadline = setTimeout(() => request.complete || request.socket.destroy(), deadlineMs).unref();
    deadlines.set(request, deadline);
    request.once('close', () => clearTimeout(deadline));
  });
}

/** The options of a route whose body is read only once `identify` has accepted the caller. */
export function authenticated<Caller>(
  identify: (request: FastifyRequest) => Promise<Caller>,
  handle: (caller: Caller, request: FastifyRequest, reply: FastifyReply) => Promise<unknown>,
) {
  const callers = new WeakMap<FastifyRequest, Caller>();
  return {
    bodyLimit: LIMITS.requestBytes,
    async onRequest(request: FastifyRequest) {
      const caller = await identify(request);
      clearTimeout(deadlines.get(request.raw));
      // A key can be revoked during a slow upload, so a body that is still arriving means a second check after it.
      if (request.raw.complete) callers.set(request, caller);
    },
    handler: async (request: FastifyRequest, reply: FastifyReply) =>
      handle(callers.get(request) ?? (await identify(request)), request, reply),
  };
}

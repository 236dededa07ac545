// A JSON body is held in memory until its last byte arrives. So every route starts with a small size limit and a
// short deadline, and only `authenticated` lifts them, after it has checked the caller from the headers alone.
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { LIMITS, type Windows } from '../../shared/limits.ts';

/** For each request with a body, what gives it a later deadline. */
const extenders = new WeakMap<IncomingMessage, () => void>();

/** Closes the connection of a caller who has not sent the whole body in time. */
export function limitBodies(app: FastifyInstance, { anonymousUploadMs, uploadSilenceMs }: Windows): void {
  app.server.prependListener('request', (request: IncomingMessage) => {
    if (!request.headers['content-length'] && !request.headers['transfer-encoding']) return;
    const cutOffIn = (ms: number) => setTimeout(() => request.complete || request.socket?.destroy(), ms).unref();
    let deadline = cutOffIn(anonymousUploadMs);
    extenders.set(request, () => {
      clearTimeout(deadline);
      deadline = cutOffIn(uploadSilenceMs);
    });
    request.once('close', () => clearTimeout(deadline));
  });
}

/** Only for a caller who is authenticated. */
export function extendDeadline(request: IncomingMessage): void {
  extenders.get(request)?.();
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
      extendDeadline(request.raw);
      // A key can be revoked during a slow upload, so a body that is still arriving means a second check after it.
      if (request.raw.complete) callers.set(request, caller);
    },
    handler: async (request: FastifyRequest, reply: FastifyReply) =>
      handle(callers.get(request) ?? (await identify(request)), request, reply),
  };
}

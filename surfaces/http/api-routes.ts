import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ZodOptional, ZodType } from 'zod';
import { perform } from '../../queues/api.ts';
import { API_PREFIX, carriesBytes, type Operation, ROUTES } from '../../shared/api/routes.ts';
import { parseInput, SCHEMAS } from '../../shared/api/schemas.ts';
import { OutboxError } from '../../shared/errors.ts';
import { isPerson } from '../../shared/principal.ts';
import { authorize } from './authenticate.ts';
import { authenticated } from './body-limits.ts';
import type { Routes } from './context.ts';

function inputOf(request: FastifyRequest, operation: Operation): object {
  const query = Object.entries(request.query as object).filter(([, value]) => value !== '');
  if (request.method !== 'POST') return { ...Object.fromEntries(query), ...(request.params as object) };

  const body = request.body ?? {};
  if (Object.getPrototypeOf(body) !== Object.prototype)
    throw new OutboxError('INVALID_INPUT', 'The body must be a JSON object.');
  // `POST /pause?bot=x` must not pause everything.
  if (query.length > 0)
    throw new OutboxError('INVALID_INPUT', 'A POST takes its fields in the JSON body, not in the query.');
  // Many languages write an absent field as null. Only where the schema takes null does it mean "clear this".
  const shape: Record<string, ZodType> = SCHEMAS[operation].input.shape;
  const isClearable = (name: string) =>
    Object.hasOwn(shape, name) && (shape[name] as ZodOptional).def.innerType?._zod.def.type === 'nullable';
  const fields = Object.entries(body).filter(([name, value]) => value !== null || isClearable(name));
  const key = 'idempotencyKey' in shape && request.headers['idempotency-key'];
  return { ...Object.fromEntries(fields), ...(request.params as object), ...(key && { idempotencyKey: key }) };
}

/** A long poll ends when its caller hangs up, or when the server closes. */
function untilHangUp(reply: FastifyReply, closing: AbortSignal): AbortSignal {
  const ended = new AbortController();
  const end = () => ended.abort();
  if (closing.aborted) end();
  closing.addEventListener('abort', end, { signal: ended.signal });
  reply.raw.once('close', end);
  return ended.signal;
}

export const apiRoutes: Routes = (app, context) => {
  const { store, config, closing } = context;
  for (const operation of Object.keys(ROUTES) as Operation[]) {
    if (carriesBytes(operation)) continue;
    const { method, path } = ROUTES[operation];
    app.route({
      method,
      url: API_PREFIX + path,
      ...authenticated(
        (request) => authorize(context, request, operation),
        async (principal, request, reply) => {
          const input = parseInput(operation, inputOf(request, operation));
          const signal = 'wait' in input ? untilHangUp(reply, closing) : closing;
          reply.header('cache-control', 'no-store');
          const answer = await perform({ store, config, principal, signal }, operation, input);
          // A person may have been removed while their long poll waited.
          if ('wait' in input && isPerson(principal)) await authorize(context, request, operation);
          return answer;
        },
      ),
    });
  }
};

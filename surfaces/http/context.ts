import type { FastifyInstance } from 'fastify';
import type { WorkerContext } from '../../workers/role.ts';

export interface HttpContext extends WorkerContext {
  /** Aborts when the server starts to close, so that long polls and streams end. */
  closing: AbortSignal;
}

/** Registers one group of routes. Each group has a Fastify scope of its own. */
export type Routes = (app: FastifyInstance, context: HttpContext) => Promise<void> | void;

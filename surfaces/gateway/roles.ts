import type { Running, WorkerContext } from '../../workers/role.ts';

export interface Listen {
  host: string;
  port: number;
}

type Start = (context: WorkerContext, listen: Listen) => Promise<Running & { url?: string }>;

/** Each is loaded only by a process that runs it. */
export const ROLES = {
  api: async () => (await import('../http/server.ts')).startServer,
  reviewer: async () => (await import('../../workers/reviewer/index.ts')).startReviewer,
  publisher: async () => (await import('../../workers/publisher/index.ts')).startPublisher,
  reconciler: async () => (await import('../../workers/reconciler/index.ts')).startReconciler,
  notifier: async () => (await import('../../workers/notifier/index.ts')).startNotifier,
  cards: async () => (await import('../../workers/cards/index.ts')).startCards,
} satisfies Record<string, () => Promise<Start>>;

export type Role = keyof typeof ROLES;

export const ALL_ROLES = Object.keys(ROLES) as Role[];

/** The roles that need no bot token. */
export const TOKENLESS_ROLES: Role[] = ['api', 'reviewer', 'reconciler'];

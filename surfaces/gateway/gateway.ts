import type { Logger } from 'pino';
import type { Outbox } from '../../queues/outbox.ts';
import type { Config } from '../../shared/config/config.ts';
import { joinFleet } from '../../workers/host.ts';
import type { Running, WorkerContext } from '../../workers/role.ts';
import type { Listen, Role } from './roles.ts';

type StartRole = (context: WorkerContext, listen: Listen) => Promise<Running & { url?: string }>;

/** A role's code is loaded only by a process that runs it. */
const LOADERS: Record<Role, () => Promise<StartRole>> = {
  api: async () => (await import('../http/server.ts')).startServer,
  reviewer: async () => (await import('../../workers/reviewer/index.ts')).startReviewer,
  publisher: async () => (await import('../../workers/publisher/index.ts')).startPublisher,
  reconciler: async () => (await import('../../workers/reconciler/index.ts')).startReconciler,
  webhooks: async () => (await import('../../workers/webhooks/index.ts')).startWebhooks,
  notifier: async () => (await import('../../workers/notifier/index.ts')).startNotifier,
  cards: async () => (await import('../../workers/cards/index.ts')).startCards,
};

export interface Gateway extends Running {
  /** Where the API listens, if this process serves it. */
  url: string | undefined;
}

function logProblems(log: Logger, { problems, unusable, warnings = [] }: Config): void {
  for (const { message } of problems) log.error(`broken config; what depends on it is refused or held: ${message}`);
  for (const message of [...unusable.map((entry) => entry.message), ...warnings]) log.warn(message);
}

/** Runs the given roles on an open outbox, which the caller closes after `stop`. */
export async function startGateway(outbox: Outbox, log: Logger, roles: Role[], listen: Listen): Promise<Gateway> {
  logProblems(log, outbox.config.current());
  const stopWatching = outbox.config.onChange((config) => {
    log.info('config reloaded');
    logProblems(log, config);
  });
  const host = await joinFleet(outbox, log, roles);
  const running: (Running & { url?: string })[] = [];

  async function stop() {
    stopWatching();
    // The heartbeat goes on until the last call is recorded, or the reconciler would give up on it.
    await Promise.allSettled(running.map((role) => role.stop()));
    await host.leave();
  }

  try {
    // The API comes last, so that a request never finds the host half started.
    for (const role of roles.toSorted((a, b) => Number(a === 'api') - Number(b === 'api'))) {
      running.push(await (await LOADERS[role]())({ ...outbox, host, log: log.child({ role }) }, listen));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: running.find((role) => role.url)?.url, stop };
}

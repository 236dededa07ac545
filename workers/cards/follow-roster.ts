import { openRoster, type RosterSource } from '../../queues/cards/roster.ts';
import type { Config } from '../../shared/config/config.ts';
import { type Running, troubleReporter, type WorkerContext } from '../role.ts';

export type RosterContext = WorkerContext & { roster: RosterSource };

/** Gives a context whose config also reports a change when the people change, since both decide who gets cards. */
export async function followRoster(context: WorkerContext): Promise<Running & { context: RosterContext }> {
  const { store, config, log } = context;
  const roster = openRoster(store);
  const listeners = new Set<(config: Config) => void>();
  const reportError = troubleReporter(log, 'the people could not be read');
  let reported = '';

  async function check() {
    const { version } = await roster.read();
    if (version === reported) return;
    reported = version;
    for (const listener of listeners) listener(config.current());
  }

  function onChange(listener: (config: Config) => void) {
    listeners.add(listener);
    const stopWatching = config.onChange(listener);
    return () => {
      listeners.delete(listener);
      stopWatching();
    };
  }

  await check().catch(reportError);
  const timer = setInterval(() => check().catch(reportError), store.windows.reconcileMs);
  return { context: { ...context, roster, config: { ...config, onChange } }, stop: async () => clearInterval(timer) };
}

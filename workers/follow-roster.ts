import { openRoster, type RosterSource } from '../queues/access/roster.ts';
import type { Config } from '../shared/config/config.ts';
import { type Running, type StartRole, troubleReporter, type WorkerContext } from './role.ts';

export type RosterContext = WorkerContext & { roster: RosterSource };

/** Starts a role with a copy of the people. Its config reports a change when they do, since both decide who is told. */
export function withRoster(start: (context: RosterContext) => Promise<Running>): StartRole {
  return async (context) => {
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
    const role = await start({ ...context, roster, config: { ...config, onChange } });
    const timer = setInterval(() => check().catch(reportError), store.windows.reconcileMs);
    return {
      stop() {
        clearInterval(timer);
        return role.stop();
      },
    };
  };
}

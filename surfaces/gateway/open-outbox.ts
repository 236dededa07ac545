import { reachStore } from '../../infra/redis/reach-store.ts';
import { type OpenOptions, openStore } from '../../queues/open-store.ts';
import type { Outbox } from '../../queues/outbox.ts';
import type { ConfigSource } from '../../shared/config/config.ts';
import { stateDirOf } from '../../shared/config/state-dir.ts';
import { watchConfig } from '../../shared/config/watch-config.ts';

export interface OpenOutbox extends Outbox {
  close(): Promise<void>;
}

/** Most commands that only read never look at the config. */
function onFirstUse(open: () => ConfigSource): ConfigSource {
  let source: ConfigSource | undefined;
  const opened = () => {
    source ??= open();
    return source;
  };
  return {
    current: () => opened().current(),
    onChange: (listener) => opened().onChange(listener),
    close: () => source?.close(),
  };
}

/** The store and the config that the environment points at. */
export async function openOutbox(env: NodeJS.ProcessEnv, options?: OpenOptions): Promise<OpenOutbox> {
  const stateDir = stateDirOf(env);
  const address = await reachStore(stateDir, env);
  const store = await openStore(address, options).catch(async (error) => {
    await address.release();
    throw error;
  });
  const config = onFirstUse(() => watchConfig(stateDir, env, store.windows.configSettleMs));
  return {
    store,
    config,
    async close() {
      config.close();
      await store.close();
      await address.release();
    },
  };
}

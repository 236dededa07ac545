import { resolve } from 'node:path';
import type { StoreAddress } from '../../queues/store-address.ts';
import { kindNamedBy, makePrivateFolder, refuseOtherKind, rememberKind, type StoreKind } from './store-kind.ts';
import { DEFAULT_PREFIX } from './variables.ts';

interface ReachedStore extends StoreAddress {
  kind: StoreKind;
  /** Call it last, once every connection is closed: the last process out stops an embedded server. */
  release(): Promise<void>;
}

/** Finds the store of a state directory and checks that it answers, starting the embedded one if need be. */
export async function reachStore(stateDir: string, env: NodeJS.ProcessEnv): Promise<ReachedStore> {
  const folder = resolve(stateDir, 'outbox');
  const kind = kindNamedBy(env);
  refuseOtherKind(folder, kind);
  return kind === 'external' ? reachExternal(folder, env) : reachEmbedded(folder, env);
}

async function reachExternal(folder: string, env: NodeJS.ProcessEnv): Promise<ReachedStore> {
  const { checkExternalStore } = await import('./external-store.ts');
  const address = await checkExternalStore(env);
  try {
    makePrivateFolder(folder);
    rememberKind(folder, 'external');
  } catch {
    // A directory that cannot be written cannot start an embedded store by mistake either.
  }
  return { ...address, kind: 'external', release: async () => {} };
}

async function reachEmbedded(folder: string, env: NodeJS.ProcessEnv): Promise<ReachedStore> {
  const { joinEmbeddedStore } = await import('./embedded-store.ts');
  const { socketPath, outage, release } = await joinEmbeddedStore(folder, env.PATH ?? process.env.PATH);
  return {
    redis: { path: socketPath },
    prefix: DEFAULT_PREFIX,
    replicas: 0,
    kind: 'embedded',
    folder,
    outage,
    release,
  };
}

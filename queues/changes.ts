import type { Redis, RedisOptions } from 'ioredis';
import type { State } from '../shared/model/life-cycle.ts';
import { connectPatiently } from './connection.ts';

/** In place of an item's id: someone's access has changed. Those who listen to `'*'` do not hear it. */
export const ACCESS = 'access';

export interface Change {
  id: string;
  personalityId: string;
  state: State;
}

/** Word of every saved item, from any host. It is a hint and can be missed, so a listener also reads now and then. */
export interface Changes {
  /** Listens to one item, or to all with `'*'`. Returns a function that stops. */
  listen(id: string, listener: (change: Change) => void): () => void;
  close(): void;
}

export function watchChanges(options: RedisOptions, channel: string): Changes {
  const listeners = new Map<string, Set<(change: Change) => void>>();
  let subscriber: Redis | undefined;

  function tell(change: Change) {
    for (const listener of listeners.get(change.id) ?? []) listener(change);
    if (change.id === ACCESS) return;
    for (const listener of listeners.get('*') ?? []) listener(change);
  }

  return {
    listen(id, listener) {
      if (!subscriber) {
        subscriber = connectPatiently(options).on('message', (_channel, json) => {
          if (listeners.size === 0) return;
          for (const [id, personalityId, state] of JSON.parse(json)) tell({ id, personalityId, state });
        });
        subscriber.subscribe(channel).catch(() => {});
      }
      const group = listeners.get(id) ?? new Set();
      listeners.set(id, group.add(listener));
      return () => {
        if (group.delete(listener) && group.size === 0) listeners.delete(id);
      };
    },
    close: () => subscriber?.disconnect(),
  };
}

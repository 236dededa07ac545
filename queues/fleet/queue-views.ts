import { Queue } from 'bullmq';
import { endpointId } from '../../shared/config/webhooks.ts';
import { QUEUES } from '../jobs.ts';
import type { Outbox } from '../outbox.ts';
import { readHosts } from './hosts.ts';

/** The fleet's BullMQ queues, for looking at. Opening one writes nothing. */
export function viewQueues({ store, config }: Outbox) {
  const opened = new Map<string, Queue>();

  async function names(): Promise<string[]> {
    const [hosts, used] = await Promise.all([
      readHosts(store, await store.now()),
      store.read((redis) => redis.smembers(store.key('bots'))),
    ]);
    const bots = [...new Set([...config.current().bots.keys(), ...hosts.flatMap((host) => host.bots), ...used])].sort();
    // Only some bots carry cards, and another host's config may be what says so.
    const cards = bots.map(QUEUES.cards);
    const exist = await store.read((redis) =>
      Promise.all(cards.map((name) => redis.exists(store.key(`jobs:${name}:meta`)))),
    );
    const webhooks = config.current().webhooks.map(endpointId).map(QUEUES.webhook);
    return [
      QUEUES.review,
      QUEUES.reconcile,
      ...bots.map(QUEUES.publish),
      ...cards.filter((_, index) => exist[index]),
      ...webhooks,
    ];
  }

  return {
    async current(): Promise<Queue[]> {
      const [all, connection] = await Promise.all([names(), store.read(async (redis) => redis)]);
      const options = { skipMetasUpdate: true, skipVersionCheck: true, skipWaitingForReady: true };
      return all.map((name) => {
        const queue =
          opened.get(name) ??
          new Queue(name, { ...options, connection, prefix: store.key('jobs') }).on('error', () => {});
        opened.set(name, queue);
        return queue;
      });
    },
    close: () => Promise.all([...opened.values()].map((queue) => queue.close())),
  };
}

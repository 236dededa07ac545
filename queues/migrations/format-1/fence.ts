// Format 1's scripts never check the format. So format 2 has keys of its own, and a fence takes the place of each key
// that a 0.1.0 host needs before a write of its can count. A fence is a list, which none of those keys was, so the
// script of a host that was frozen during the upgrade fails with WRONGTYPE.
import { scanKeys } from '../../scan.ts';
import type { Store } from '../../store.ts';

/** Every decision, draft and outcome needs `audit`, every attempt `pauses`, and every request `keys` or `session-epoch`. */
const MOVED = ['audit', 'audit-seals', 'keys', 'session-epoch', 'pauses', 'gates', 'trust'];
/** Every claim needs `busy-lanes`, every saved item `due`, and pruning the index of a finished state. */
const DROPPED = [
  ...['busy-lanes', 'due', 'owed', 'heartbeats', 'hosts'],
  ...['sent', 'rejected', 'expired', 'abandoned'].map((state) => `ix:${state}`),
];

const pollLease = (account: string) => `poll-lease:${account}`;

/**
 * A 0.1.0 host would empty the queues of cards, finding their items gone, and would confirm Telegram's taps. These keys
 * have a bot in their names, so they have to be looked for.
 */
async function keysOfBots(store: Store) {
  const [queues, leases] = [new Set<string>(), new Set<string>()];
  for await (const names of scanKeys(store, store.root, 'cards*')) {
    for (const name of names) if (/^cards-(?:owed|fresh|later):/.test(name)) queues.add(name);
    const cards = names.filter((name) => name.startsWith('cards:'));
    const replies = await store.read((redis) =>
      redis.pipeline(cards.map((name) => ['hkeys', store.root + name])).exec(),
    );
    for (const message of (replies ?? []).flatMap(([, fields]) => (fields ?? []) as string[])) {
      const account = /^telegram-[^:]+/.exec(message)?.[0];
      if (account) leases.add(pollLease(account));
    }
  }
  return { queues, leases };
}

/** Puts up every fence in one write, or returns the 0.1.0 hosts that are still alive. */
export async function fenceOldHosts(store: Store): Promise<string | undefined> {
  type Result = { alive?: string };
  const { alive } = await store.query<Result>('migrations/002-fence', {});
  if (alive) return alive;
  const { queues, leases } = await keysOfBots(store);
  const keys = { moved: [...MOVED, ...queues], dropped: [...DROPPED, ...leases] };
  // Once the replicas have the fence, no failover can let a 0.1.0 host back in.
  return (await store.commit<Result>('migrations/002-fence', keys)).alive;
}

/** For a bot that had sent no card by the time of the upgrade, whose account the store therefore did not know. */
export async function fenceOldPoller(store: Store, account: string): Promise<void> {
  await store.run('migrations/002-fence-poller', { name: pollLease(account) });
}

import { plural } from '../../../shared/describe.ts';
import type { Status } from '../../../shared/fleet.ts';
import { storageConcerns } from '../../../shared/storage-health.ts';
import { uncoveredRoles } from '../../gateway/roles.ts';

/** What an operator has to act on. `count` is how many posts, hosts or roles a line stands for. */
export function concernsOf({ now, counts, hosts, bots, storage }: Status): { text: string; count: number }[] {
  const stuck = counts.failed + counts.unconfirmed;
  const roles = uncoveredRoles(hosts);
  const concerns = [
    { count: stuck, text: `${plural(stuck, 'item')} failed or unconfirmed. Decide in the inbox.` },
    ...bots.map(({ key, backlog, hosts: holders }) => ({
      count: holders.length > 0 ? 0 : backlog,
      text: `${key} has ${plural(backlog, 'approved post')} and no live host. Start a gateway that has its token.`,
    })),
    ...hosts.map(({ id, live }) => ({ count: live ? 0 : 1, text: `${id} has gone silent. Restart it.` })),
    {
      count: roles.length,
      text: `No live host runs: ${roles.join(', ')}. Run \`ethos gateway start --roles ${roles.join(',')}\`.`,
    },
    ...storageConcerns(storage, now).map(({ message, fix }) => ({ count: 1, text: `${message} ${fix}` })),
  ];
  return concerns.filter(({ count }) => count > 0);
}

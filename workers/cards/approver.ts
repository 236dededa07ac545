// Who a chat user is. The store is asked at every tap and reply, so that a removal takes effect at once on every host.
import { principalOfWay } from '../../queues/access/identity.ts';
import { approversOn } from '../../shared/approvers.ts';
import { hasCode } from '../../shared/errors.ts';
import type { Principal } from '../../shared/principal.ts';
import type { CardContext } from './messenger.ts';

export interface ChatUser {
  id: string;
  username?: string | undefined;
}

export type Approver = ChatUser & { principal: Principal };

/** `ended` for the id of a person who was removed or whose end date has passed, even if the config lists it. */
export async function identify(
  { store, config, bot }: CardContext,
  user: ChatUser,
): Promise<Approver | 'stranger' | 'ended'> {
  const way = `${bot.platform}:${user.id}`;
  try {
    const principal = await principalOfWay(store, way);
    if (principal) return { ...user, principal };
  } catch (error) {
    if (hasCode(error, 'UNAUTHENTICATED')) return 'ended';
    throw error;
  }
  const isConfigured = approversOn(config.current(), bot.platform).includes(user.id);
  return isConfigured ? { ...user, principal: { name: way, role: 'approver' } } : 'stranger';
}

export async function approverOf(context: CardContext, user: ChatUser): Promise<Approver | undefined> {
  const found = await identify(context, user);
  return typeof found === 'string' ? undefined : found;
}

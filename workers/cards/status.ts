// The last line of a card: where its item stands.
import { NO_REASON, partlySentLabel, resendLine } from '../../shared/describe.ts';
import type { Item } from '../../shared/model/item.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { PLATFORMS, type Platform } from '../../shared/platforms/platform.ts';

export type Usernames = ReadonlyMap<string, string>;

/** The platform on which the principal decided, if it is a chat user, `<platform>:<user id>`. */
function platformOf(principal = ''): Platform | undefined {
  return PLATFORMS.find((platform) => principal.startsWith(`${platform}:`));
}

function displayName(principal = 'someone', usernames: Usernames): string {
  const username = usernames.get(principal);
  if (username) return `@${username}`;
  return platformOf(principal) ? principal.slice(principal.indexOf(':') + 1) : principal;
}

/** The item, with the people in its hold named as a card names them. */
export function withDisplayNames(item: Item, usernames: Usernames): Item {
  if (!item.hold) return item;
  const { by, owner } = item.hold;
  return {
    ...item,
    hold: { ...item.hold, by: by && displayName(by, usernames), owner: displayName(owner, usernames) },
  };
}

/** The reason that is recorded when a person taps Reject and writes none. */
export function defaultRejection(platform: Platform): string {
  return `rejected from the ${FACTS[platform].label} approval card`;
}

function clockTime(ms: number): string {
  return new Date(ms).toTimeString().slice(0, 5);
}

/** Nothing, for an item that simply waits for its first decision. */
export function statusOf(item: Item, usernames: Usernames = new Map()): string | undefined {
  const name = (principal: string | undefined) => displayName(principal, usernames);
  const isTool = item.kind === 'tool_call';
  const partly = partlySentLabel(item) ? ` (${partlySentLabel(item)})` : '';
  switch (item.state) {
    case 'awaiting_review':
      return 'With the reviewer';
    case 'awaiting_approval':
      if (item.hold) return `On hold for ${name(item.hold.owner)} — ${item.hold.reason}`;
      if (item.voidReason) return `The approval is void — ${item.voidReason}`;
      return undefined;
    case 'changes_requested':
      return `Change requested by ${name(item.decidedBy)} — ${item.changeRequest}`;
    case 'approved':
    case 'sending':
      return `Approved by ${name(item.approvedBy)} — ${isTool ? 'the agent may run it once' : 'sending…'}`;
    case 'sent': {
      const sent = `${isTool ? 'Ran' : 'Sent'} ${clockTime(item.sentAt ?? item.updatedAt)}`;
      const duplicate = item.possibleDuplicate && 'possibly twice';
      return [sent, duplicate, item.failureReason, item.receipt?.url].filter(Boolean).join(' — ');
    }
    case 'failed':
      return `Failed${partly} — ${item.failureReason}`;
    case 'unconfirmed':
      if (item.resend === 'person') return `Resend approved by ${name(item.approvedBy)} — sending…`;
      return isTool
        ? `Unconfirmed — it may have run, and will not be repeated: ${item.failureReason}`
        : `Unconfirmed${partly} — it may have been sent, so look in the chat: Resend could post it twice. ${resendLine(item)} Cause: ${item.failureReason}`;
    case 'rejected': {
      const platform = platformOf(item.decidedBy);
      const isDefault = item.rejectionReason === (platform ? defaultRejection(platform) : NO_REASON);
      return [`Rejected by ${name(item.decidedBy)}`, !isDefault && item.rejectionReason].filter(Boolean).join(' — ');
    }
    case 'expired':
      return 'Expired';
    case 'cancelled':
      return 'Cancelled by the agent';
    case 'abandoned':
      return `Abandoned by ${name(item.decidedBy)}${partly}`;
  }
}

/** For a card of an earlier round at the same revision. */
export function replacedStatus(item: Item, usernames: Usernames): string {
  const why = item.state === 'awaiting_approval' ? (statusOf(item, usernames) ?? 'Approval revoked') : undefined;
  return `${why ?? statusOf(item, usernames)} (a newer card replaces this one)`;
}

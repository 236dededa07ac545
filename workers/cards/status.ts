// The last line of a card: where its item stands.
import { amendmentLine, NO_REASON, partlySentLabel, resendLine, votesLine } from '../../shared/describe.ts';
import type { Item } from '../../shared/model/item.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { PLATFORMS, type Platform } from '../../shared/platforms/platform.ts';
import { formatTime } from '../../shared/time/format.ts';
import { wallClockAt } from '../../shared/time/zone.ts';

/** How a card writes people and times. */
export interface Reader {
  /** By `<platform>:<user id>`, for those who are linked to no person. */
  usernames: ReadonlyMap<string, string>;
  zone: string;
  now: number;
}

/** The platform on which the principal decided, if it is a chat user, `<platform>:<user id>`. */
function platformOf(principal = ''): Platform | undefined {
  return PLATFORMS.find((platform) => principal.startsWith(`${platform}:`));
}

function displayName(principal = 'someone', { usernames }: Reader): string {
  if (usernames.has(principal)) return `@${usernames.get(principal)}`;
  return platformOf(principal) ? principal.slice(principal.indexOf(':') + 1) : principal;
}

/** The item's hold, with its people named as a card names them. */
export function shownHold({ hold }: Item, reader: Reader): Item['hold'] {
  return hold && { ...hold, by: hold.by && displayName(hold.by, reader), owner: displayName(hold.owner, reader) };
}

/** The reason that is recorded when a person taps Reject and writes none. */
export function defaultRejection(platform: Platform): string {
  return `rejected from the ${FACTS[platform].label} approval card`;
}

function clockTime(ms: number, zone: string): string {
  return new Date(wallClockAt(ms, zone)).toISOString().slice(11, 16);
}

function stateLine(item: Item, reader: Reader): string | undefined {
  const name = (principal: string | undefined) => displayName(principal, reader);
  const timeOf = (ms: number) => formatTime(ms, reader.zone);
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
      if (item.scheduled) return `Approved by ${name(item.approvedBy)} — goes out ${timeOf(item.sendAt ?? 0)}`;
      return `Approved by ${name(item.approvedBy)} — ${isTool ? 'the agent may run it once' : 'sending…'}`;
    case 'sent': {
      const done = item.amends && (item.amends.kind === 'deletion' ? 'Unsent' : 'Corrected');
      const sent = `${done ?? (isTool ? 'Ran' : 'Sent')} ${clockTime(item.sentAt ?? item.updatedAt, reader.zone)}`;
      const duplicate = item.possibleDuplicate && 'possibly twice';
      return [sent, duplicate, item.failureReason, item.receipt?.url].filter(Boolean).join(' — ');
    }
    case 'failed':
      return `Failed${partly} — ${item.failureReason}`;
    case 'unconfirmed':
      if (item.resend === 'person') return `Resend approved by ${name(item.approvedBy)} — sending…`;
      return isTool
        ? `Unconfirmed — it may have run, and will not be repeated: ${item.failureReason}`
        : `Unconfirmed${partly} — it may have been sent, so look in the chat: Resend could post it twice. ${resendLine(item, timeOf)} Cause: ${item.failureReason}`;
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

/** Nothing, for an item that simply waits for one person's decision. */
export function statusOf(item: Item, reader: Reader): string | undefined {
  const amended = !item.amends && amendmentLine(item);
  return [stateLine(item, reader), amended, votesLine(item)].filter(Boolean).join(' — ') || undefined;
}

/** For a card of an earlier round at the same revision. */
export function replacedStatus(item: Item, reader: Reader): string {
  const why = item.state === 'awaiting_approval' ? (stateLine(item, reader) ?? 'Approval revoked') : undefined;
  return `${why ?? stateLine(item, reader)} (a newer card replaces this one)`;
}

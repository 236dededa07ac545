// The last line of a card: where its item stands.
import { partlySentLabel } from '../../shared/describe.ts';
import type { Item } from '../../shared/item.ts';

export type Usernames = ReadonlyMap<string, string>;

function nameOf(principal: string | undefined, usernames: Usernames): string {
  const username = usernames.get(principal ?? '');
  return username ? `@${username}` : (principal ?? 'someone').replace(/^(?:telegram|slack):/, '');
}

function clockTime(ms: number): string {
  return new Date(ms).toTimeString().slice(0, 5);
}

export function supersededBy({ revision }: Item): string {
  return `Superseded by revision ${revision}`;
}

/** Nothing, for an item that simply waits for its first decision. */
export function statusOf(item: Item, usernames: Usernames = new Map()): string | undefined {
  const name = (principal: string | undefined) => nameOf(principal, usernames);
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
        : `Unconfirmed${partly} — it may have been sent, so look in the chat: Resend could post it twice. Cause: ${item.failureReason}`;
    case 'rejected':
      return `Rejected by ${name(item.decidedBy)}${isStock(item.rejectionReason) ? '' : ` — ${item.rejectionReason}`}`;
    case 'expired':
      return 'Expired';
    case 'abandoned':
      return `Abandoned by ${name(item.decidedBy)}${partly}`;
  }
}

export function stockRejection(platformLabel: string): string {
  return `rejected from the ${platformLabel} approval card`;
}

function isStock(reason: string | undefined): boolean {
  return !reason || /^rejected (?:from the \w+ approval card|with no reason given)$/.test(reason);
}

/** For a card of an earlier round at the same revision. */
export function retiredBy(item: Item, usernames: Usernames): string {
  const why = item.state === 'awaiting_approval' ? (statusOf(item, usernames) ?? 'Approval revoked') : undefined;
  return `${why ?? statusOf(item, usernames)} (a newer card replaces this one)`;
}

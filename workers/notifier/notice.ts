// Which audit rows become notices, for whom, and when a notice is out of date.
import type { CardItem } from '../../queues/cards/items.ts';
import type { AuditCode } from '../../shared/audit/codes.ts';
import type { AuditRow } from '../../shared/audit/row.ts';
import type { Config, Contact } from '../../shared/config/config.ts';
import type { State } from '../../shared/model/life-cycle.ts';
import { canonicalTarget } from '../../shared/model/target.ts';
import { isApprover, isCleared, type Roster } from '../../shared/roster.ts';
import { type Recipient, wayOf } from './recipients.ts';

/** The most urgent first, which is their order in a message. */
export const TOPICS = [
  'pause',
  'escalation',
  'hold',
  'unconfirmed',
  'failed',
  'refused',
  'expired',
  'void',
  'reminder',
  'draft',
] as const;

export type Topic = (typeof TOPICS)[number];

export type Notice =
  { topic: 'pause'; row: AuditRow } | { topic: Exclude<Topic, 'pause'>; row: AuditRow; item: CardItem };

export const personalityOf = (notice: Notice) => (notice.topic === 'pause' ? undefined : notice.item.personalityId);

/** The rows that a contact is told of: each by its code, and the state that it left its item in, if it has one. */
type Subscription = readonly (readonly [code: AuditCode, state: State | '', Topic])[];

const FOR_THE_OWNER: Subscription = [
  ['outbox.pause', '', 'pause'],
  ['outbox.resume', '', 'pause'],
  ['delivery.unknown', 'unconfirmed', 'unconfirmed'],
  ['delivery.refused', 'failed', 'failed'],
  ['delivery.stopped', 'failed', 'failed'],
  // A late failure of an earlier part takes effect when the attempt in flight ends.
  ['delivery.sent', 'failed', 'failed'],
  ['delivery.not_sent', 'failed', 'failed'],
  ['outbox.expire', 'expired', 'expired'],
  ['outbox.expire', 'failed', 'expired'],
  ['outbox.void', 'awaiting_approval', 'void'],
  ['outbox.remind', 'awaiting_approval', 'reminder'],
  ['outbox.propose', 'awaiting_approval', 'draft'],
  ['outbox.review', 'awaiting_approval', 'draft'],
  ['outbox.revise', 'awaiting_approval', 'draft'],
];

/** Only an email can be sent and still miss some of its recipients. Any other outbox need not read its sent rows. */
const WITH_EMAIL: Subscription = [...FOR_THE_OWNER, ['delivery.sent', 'sent', 'refused']];

export function subscriptionOf({ bots }: Config, { isOwner, isSecondContact, asked }: Recipient): Subscription {
  if (asked) return [['outbox.hold', 'awaiting_approval', 'hold']];
  const hasEmail = [...bots.values()].some(({ platform }) => platform === 'email');
  const own = !isOwner ? [] : hasEmail ? WITH_EMAIL : FOR_THE_OWNER;
  return [...own, ['outbox.escalate', 'awaiting_approval', isSecondContact ? 'escalation' : 'reminder']];
}

/** Whether the notice still holds, is the recipient's business, and tells them something that no card does. */
export function isRelevant(config: Config, roster: Roster, recipient: Recipient, notice: Notice): boolean {
  const { platform, target } = recipient;
  const way = canonicalTarget(wayOf(recipient));
  const mayHear = (contact: Contact) =>
    isCleared(roster, canonicalTarget(wayOf(contact)), notice.row.personalityId || undefined);
  if (!mayHear(recipient)) return false;
  if (notice.topic === 'pause') return true;
  const { topic, row, item } = notice;
  if (item.revision !== row.revision) return false;
  const getsCard =
    config.bots.get(item.cardBot ?? '')?.platform === platform && isApprover(config, roster, platform, target);
  const untouched = item.state === row.state && item.updatedAt <= row.at;
  switch (topic) {
    case 'draft':
    case 'failed':
      return untouched && !getsCard;
    case 'hold':
      return (
        untouched && !getsCard && item.hold?.person !== undefined && item.hold.owner === roster.byWay.get(way)?.name
      );
    case 'unconfirmed': {
      // The ledger's own attempts to settle it are no answer from a person.
      const unsettled = item.state === 'unconfirmed' || (item.state === 'sending' && item.resend !== undefined);
      return unsettled && item.resend !== 'person' && !item.restored && !getsCard;
    }
    case 'refused':
      // Its card says so too, but in an edit, which rings no phone.
      return item.receipt?.refused !== undefined;
    case 'reminder':
      // The owner is reminded once more only if there is nobody to hand the decision to.
      return untouched && !(row.code === 'outbox.escalate' && config.notify.escalateTo.some(mayHear));
    case 'expired':
    case 'void':
    case 'escalation':
      return untouched;
  }
}

// The sentences about an item or the fleet that more than one surface shows.

import type { HostReport, PauseScope, TargetLabel } from './fleet.ts';
import { LIMITS, MINUTE, WINDOWS } from './limits.ts';
import type { Item } from './model/item.ts';
import { isPartlySent } from './model/life-cycle.ts';
import type { Warning } from './model/warning.ts';

export function destinationOf({ platform, chatId }: { platform: string; chatId: string }): string {
  return `${platform}:${chatId}`;
}

type Labelled = Pick<Item, 'chatId' | 'destinationName' | 'title'> & { platform: string };

/** `news “Acme News”`, or nothing when the chat has neither. The quotes mark the title as someone else's words. */
export function destinationHeading({ destinationName, title }: Pick<Item, 'destinationName' | 'title'>): string {
  return [destinationName, title && `“${title}”`].filter(Boolean).join(' ');
}

/** What every surface leads with: `news “Acme News” (telegram:-100123)`, or the id alone. */
export function destinationLabel(item: Labelled): string {
  return targetLabel(destinationOf(item), item);
}

export function targetLabel(target: string, label: TargetLabel): string {
  const heading = destinationHeading(label);
  return heading ? `${heading} (${target})` : target;
}

/** For a draft's items: one destination's label, or their count and each one's. */
export function destinationsLabel(items: Labelled[]): string {
  const labels = items.map(destinationLabel).join(', ');
  return items.length > 1 ? `${items.length} destinations: ${labels}` : labels;
}

/** `brand-editor: FAIL — reasons`, labelled when the reviewer read an earlier revision. */
export function reviewLine({ review, revision, approverPersonality }: Item): string | undefined {
  if (!review) return undefined;
  const stale = review.revision === revision ? '' : `(reviewed revision ${review.revision}) `;
  const reasons = review.reasons ? ` — ${review.reasons}` : '';
  return `${stale}${approverPersonality ?? 'reviewer'}: ${review.verdict.toUpperCase()}${reasons}`;
}

/** `Held by ana for legal: “check the claim”.` A hold set by 0.1.0 has no `by`, but nobody has acted on it since. */
export function holdLine({ hold, decidedBy }: Item): string | undefined {
  if (!hold) return undefined;
  const by = hold.by ?? decidedBy ?? hold.owner;
  return `Held by ${by}${by === hold.owner ? '' : ` for ${hold.owner}`}: “${hold.reason}”.`;
}

/** `person` is whom a hold waits for, if that is a person and not a label. */
export function lifterLine(person: string | undefined): string {
  return person ? `Only ${person} or an admin can lift this hold.` : 'Any approver can lift this hold.';
}

/** What an amendment does, or what has been done to a post. */
export function amendmentLine({ amends, amended, openAmendment }: Partial<Item>): string | undefined {
  if (amends?.kind === 'deletion') return `Unsends ${amends.id}: deletes its messages and files from the chat.`;
  if (amends) return `Corrects ${amends.id}: replaces its text in the chat, and posts nothing new.`;
  const verb = amended?.kind === 'deletion' ? 'Unsent' : 'Corrected';
  const done = amended && `${amended.partly ? `May be partly ${verb.toLowerCase()}` : verb} by ${amended.id}.`;
  const open = openAmendment && `A ${openAmendment.kind} is open: ${openAmendment.id}.`;
  return [done, open].filter(Boolean).join(' ') || undefined;
}

/** The reason that is recorded for a rejection that gives none. */
export const NO_REASON = 'rejected with no reason given';

export function partlySentLabel(item: Item): string | undefined {
  return isPartlySent(item) ? `partly sent: ${item.partsSent} of ${item.parts} parts` : undefined;
}

/** `2027-01-02 09:30 UTC`, for a reader whose time zone is not known. */
export function utcTime(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function repeatWarning({ id, sentAt }: { id: string; sentAt: number }, timeOf = utcTime): Warning {
  return { code: 'repeat', message: `This exact text was already posted here at ${timeOf(sentAt)} (${id}).` };
}

/** An item's warnings, with the time of a repeat as its reader writes times. The API gives that time in UTC. */
export function warningLinesOf({ warnings = [], repeats }: Item, timeOf: (ms: number) => string): string[] {
  return warnings.map((one) => (repeats && one.code === 'repeat' ? repeatWarning(repeats, timeOf) : one).message);
}

/** Who did not get an email that its other recipients did. */
export function refusedLine(receipt: Item['receipt']): string | undefined {
  const refused = receipt?.refused?.map(({ address, cause }) => `${address} (${cause})`);
  return refused && `NOT delivered to ${refused.join(', ')}`;
}

export const HELD_FOR_PERSON = 'not sent again without a person (delivery.unconfirmed: hold)';

/** `1 vote so far: Ann. Needs 1 more: bob.` Nothing unless several people must approve and some have yet to. */
export function votesLine({ votes = [], missingVotes }: Item): string | undefined {
  if (!missingVotes) return undefined;
  const { count, names: required = missingVotes.required } = missingVotes;
  const given =
    votes.length > 0 ? `${plural(votes.length, 'vote')} so far: ${votes.map(({ by }) => by).join(', ')}. ` : '';
  const who = required.length > 0 ? `${required.length < count ? ', including' : ':'} ${required.join(', ')}` : '';
  return `${given}Needs ${given ? `${count} more` : plural(count, 'approval')}${who}.`;
}

/** Whether and when an unconfirmed post goes again. */
export function resendLine(item: Item, timeOf = utcTime): string | undefined {
  if (item.state !== 'unconfirmed' || item.kind !== 'message') return undefined;
  if (item.resend) return 'It is queued to be sent again.';
  const afterTold = item.resendsOnceTold && `${WINDOWS.silenceMs / MINUTE} minutes after a person has been told`;
  const when = item.resendAt ? `at ${timeOf(item.resendAt)}` : afterTold;
  return when ? `Unless it is settled first, it is sent once more ${when}.` : 'It is not sent again without a person.';
}

/** What the agent says about its own draft. Nothing checks it, so every surface labels it as the agent's claim. */
export function agentClaims({ note, uncertainty, dataClass }: Item): { label: string; value: string }[] {
  const claims = Object.entries({ note, uncertainty, 'data class': dataClass });
  return claims.flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

export function describeScope({ personality, bot, target, ...label }: PauseScope & TargetLabel): string {
  if (personality) return `personality ${personality}`;
  if (bot) return `bot ${bot}`;
  return target === undefined ? 'everything' : targetLabel(target, label);
}

export function hostNoticeLine(host: string, { botKey, message }: HostReport['notices'][number]): string {
  return `${host}: ${botKey ? `bot ${botKey}: ` : ''}${message}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes >= 2 ** 30) return `${(bytes / 2 ** 30).toFixed(1)} GiB`;
  return bytes < 1024 * 1024 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`;
}

export function clip(text: string, length: number = LIMITS.noteLength): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

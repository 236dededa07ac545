// All that is known about an item besides its text. Only what the outbox itself found is coloured.
import {
  agentClaims,
  clip,
  partlySentLabel,
  resendLine,
  reviewLine,
  warningLinesOf,
} from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { Line } from '../parts/text.tsx';
import { fullTime, localTime } from '../parts/time.tsx';
import { isFinished, missingLine, type Tone } from './item-status.ts';

export type Note = [label: string, text: string | false | undefined, tone: Tone, itemId?: string | undefined];

const VERDICT_TONES = { pass: 'good', fail: 'bad', unclear: 'warn', unavailable: 'neutral' } as const;

function deliveryNotes(item: Item): Note[] {
  const unsure = item.state === 'unconfirmed' || item.state === 'abandoned';
  const doubt = item.kind === 'tool_call' ? 'May have run' : 'May have arrived';
  const failure = item.receipt?.refused ? 'Partly sent' : 'Failed';
  return [
    [unsure ? doubt : failure, item.failureReason, unsure ? 'warn' : 'bad'],
    ['Incomplete', partlySentLabel(item), 'warn'],
    ['Resend', resendLine(item, fullTime), 'neutral'],
    ['Possible duplicate', item.possibleDuplicate && 'It was sent again after an unknown attempt.', 'warn'],
    ['Altered', item.receipt?.altered && 'The platform echoed other text than it was given.', 'warn'],
    ['Approval void', item.voidReason, 'warn'],
    [
      'Not run yet',
      item.kind === 'tool_call' && item.state === 'approved' && 'It waits for the agent to run it.',
      'neutral',
    ],
    ['Delayed', item.delayReason, 'warn'],
    ['Restored', item.restored && 'It came from an import or a backup.', 'neutral'],
  ];
}

function amendmentNotes({ amends, amended, openAmendment }: Item): Note[] {
  const does =
    amends?.kind === 'deletion'
      ? 'Deletes every message and file of a sent post.'
      : 'Replaces the text of a sent post.';
  const became = amended?.kind === 'deletion' ? 'Unsent' : 'Corrected';
  const reads = amended?.text ? `It now reads: ${clip(amended.text.replace(/\s+/g, ' '), 280)}` : '';
  const outcome =
    amended && (amended.partly ? 'Perhaps only in part: look at the chat.' : `${localTime(amended.at)}. ${reads}`);
  return [
    ['Original', amends && does, 'neutral', amends?.id],
    [became, outcome, 'warn', amended?.id],
    ['Pending', openAmendment && `A ${openAmendment.kind} has been proposed.`, 'warn', openAmendment?.id],
  ];
}

function decisionNotes(item: Item): Note[] {
  const { approvedBy, hold, sendAt, votes, missingVotes } = item;
  const lifter = hold?.person ? `. Only ${hold.owner} or an admin can lift it.` : '';
  return [
    ['Send at', sendAt !== undefined && !isFinished(item) && localTime(sendAt), 'good'],
    ['On hold', hold && `${hold.reason} (owner: ${hold.owner})${lifter}`, 'warn'],
    ['Votes', missingVotes && (votes?.map(({ by }) => by).join(', ') || 'None yet'), 'neutral'],
    ['Still missing', missingLine(item), 'warn'],
    ['Change asked', item.changeRequest, 'neutral'],
    ['Rejected', item.rejectionReason, 'neutral'],
    ['Rejected by', item.state === 'rejected' && item.decidedBy, 'neutral'],
    ['Approved by', approvedBy === 'policy' ? `policy (${item.rule}), not a person` : approvedBy, 'neutral'],
  ];
}

export function notesOf(item: Item, brief: boolean): Note[] {
  const { review } = item;
  const stale = review?.revision !== item.revision;
  const awaited = item.state === 'awaiting_review' && `${item.approverPersonality} is reading it.`;
  const forDeciding: Note[] = [
    ...warningLinesOf(item, fullTime).map((line): Note => ['Warning', line, 'warn']),
    ['Mentions', item.mentions && 'On: whoever the post mentions is notified.', 'warn'],
    ['Link previews', item.linkPreview && 'On: readers may also see a preview, which is not shown here.', 'warn'],
    ['Review', awaited || reviewLine(item), review && !stale ? VERDICT_TONES[review.verdict] : 'neutral'],
    ...agentClaims(item).map(({ label, value }): Note => ["Agent's claim", `${label}: ${value}`, 'neutral']),
  ];
  return [
    ...amendmentNotes(item),
    ...deliveryNotes(item),
    ...(brief ? [] : forDeciding),
    ...decisionNotes(item),
  ].filter(([, text]) => text);
}

export function Notes({ notes }: { notes: Note[] }) {
  if (notes.length === 0) return null;
  return (
    <dl className="notes">
      {notes.map(([label, text, tone, itemId]) => (
        <div key={`${label}${text}`} className={tone}>
          <dt>{label}</dt>
          <dd>
            <Line text={text as string} /> {itemId && <Link href={itemPath(itemId)}>Open it</Link>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Says why there is no Revoke after the claim, and no Correct or Unsend where the platform has none. */
export function irreversibleNote({ state, platform, partsSent, amends, receipt }: Item): string | undefined {
  if (platform === 'tool')
    return state === 'sending' ? 'The agent has claimed this call; it cannot be stopped.' : undefined;
  if (state !== 'sending' && partsSent === 0) return undefined;
  const { label, look, amendments } = FACTS[platform];
  if (state === 'sending') return 'It is on its way, and cannot be stopped.';
  if (amends || (amendments && receipt)) return undefined;
  return `Ethos cannot unsend this — ${look.layout === 'letter' ? `follow up by ${label.toLowerCase()}` : `delete it on ${label}`}.`;
}

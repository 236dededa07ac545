// All that is known about an item besides its text. Only what the outbox itself found is coloured.
import { agentClaims, partlySentLabel, resendLine, reviewLine } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { FINISHED_STATES } from '../../../shared/model/life-cycle.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import { Line } from '../parts/text.tsx';
import { fullTime } from '../parts/time.tsx';
import type { Tone } from './item-status.ts';

type Note = [label: string, text: string | false | undefined, tone: Tone];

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

function decisionNotes(item: Item): Note[] {
  const { approvedBy, hold } = item;
  return [
    ['On hold', hold && `${hold.reason} (owner: ${hold.owner})`, 'warn'],
    ['Change asked', item.changeRequest, 'neutral'],
    ['Rejected', item.rejectionReason, 'neutral'],
    ['Rejected by', item.state === 'rejected' && item.decidedBy, 'neutral'],
    ['Approved by', approvedBy === 'policy' ? `policy (${item.rule}), not a person` : approvedBy, 'neutral'],
  ];
}

export function CardNotes({ item, brief }: { item: Item; brief: boolean }) {
  const { review } = item;
  const stale = review?.revision !== item.revision;
  const awaited = item.state === 'awaiting_review' && `${item.approverPersonality} is reading it.`;
  const forDeciding: Note[] = [
    ...(item.warnings ?? []).map(({ message }): Note => ['Warning', message, 'warn']),
    ['Mentions', item.mentions && 'On: whoever the post mentions is notified.', 'warn'],
    ['Link previews', item.linkPreview && 'On: readers may also see a preview, which is not shown here.', 'warn'],
    ['Review', awaited || reviewLine(item), review && !stale ? VERDICT_TONES[review.verdict] : 'neutral'],
    ...agentClaims(item).map(({ label, value }): Note => ["Agent's claim", `${label}: ${value}`, 'neutral']),
  ];
  const notes = [...deliveryNotes(item), ...(brief ? [] : forDeciding), ...decisionNotes(item)].filter(
    ([, text]) => text,
  );
  if (notes.length === 0) return null;
  return (
    <dl className="notes">
      {notes.map(([label, text, tone]) => (
        <div key={`${label}${text}`} className={tone}>
          <dt>{label}</dt>
          <dd>
            <Line text={text as string} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** After the claim there is no Revoke, and the card says why. */
export function irreversibleNote({ state, platform, partsSent }: Item): string | undefined {
  if (platform === 'tool')
    return state === 'sending' ? 'The agent has claimed this call; it cannot be stopped.' : undefined;
  if (state !== 'sending' && partsSent === 0) return undefined;
  const { label, look } = FACTS[platform];
  return `Ethos cannot unsend this — ${look.layout === 'letter' ? `follow up by ${label.toLowerCase()}` : `delete it on ${label}`}.`;
}

export const isFinished = ({ state }: Item) => FINISHED_STATES.includes(state);

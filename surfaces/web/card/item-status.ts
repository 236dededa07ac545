import type { Item } from '../../../shared/model/item.ts';
import { FINISHED_STATES, type State, WAITING_STATES } from '../../../shared/model/life-cycle.ts';

export type Tone = 'neutral' | 'good' | 'warn' | 'bad';

const STATUSES: Record<State, { label: string; forTool?: string; tone: Tone }> = {
  awaiting_review: { label: 'In review', tone: 'neutral' },
  awaiting_approval: { label: 'Waiting', tone: 'neutral' },
  changes_requested: { label: 'With the agent', tone: 'neutral' },
  approved: { label: 'Approved', tone: 'good' },
  sending: { label: 'Sending', forTool: 'Running', tone: 'good' },
  unconfirmed: { label: 'Unconfirmed', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
  sent: { label: 'Sent', forTool: 'Ran', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'neutral' },
  expired: { label: 'Expired', tone: 'neutral' },
  cancelled: { label: 'Cancelled by the agent', tone: 'neutral' },
  abandoned: { label: 'Abandoned', tone: 'neutral' },
};

export const isFinished = ({ state }: Item) => FINISHED_STATES.includes(state);

export const hasLastChange = (item: Item) => item.revision > 1 && !isFinished(item);

export const stateLabel = (state: string) => STATUSES[state as State]?.label ?? state;

export function statusOf({ state, kind, hold, scheduled, amended, amends }: Item): { label: string; tone: Tone } {
  if (amended?.kind === 'deletion' && !amended.partly) return { label: 'Unsent', tone: 'neutral' };
  if (amends && state === 'sent') return { label: 'Done', tone: 'good' };
  if (scheduled) return { label: 'Scheduled', tone: 'good' };
  if (hold && state === 'awaiting_approval') return { label: 'On hold', tone: 'warn' };
  const { label, forTool, tone } = STATUSES[state];
  return { label: (kind === 'tool_call' && forTool) || label, tone };
}

/** `Bob`, `Bob and 1 other person` or `2 more people`. */
export function missingLine({ missingVotes }: Item): string | undefined {
  if (!missingVotes) return undefined;
  const { count, names: required = missingVotes.required } = missingVotes;
  const anyone = count - required.length;
  const rest = `${anyone} ${required.length > 0 ? 'other' : 'more'} ${anyone === 1 ? 'person' : 'people'}`;
  return new Intl.ListFormat('en').format(anyone > 0 ? [...required, rest] : required);
}

/** Changes whenever a decision made on the earlier item would no longer be the same decision. */
export function versionOf(items: Item[]): string {
  return items
    .map(({ state, revision, round, missingVotes, amended }) =>
      [state, revision, round, missingVotes?.count, amended?.id].join(':'),
    )
    .join();
}

const lastActorLine = ({ decidedBy }: Item) => decidedBy && `Last handled by ${decidedBy}.`;

/** Who brought the item to its state, where a person did. */
function decisionLine(item: Item): string | undefined {
  const { state, hold, approvedBy, decidedBy } = item;
  if (state === 'expired') return undefined;
  if (state === 'rejected') return decidedBy && `Rejected by ${decidedBy}.`;
  if (state === 'abandoned') return decidedBy && `Abandoned by ${decidedBy}.`;
  if (state === 'changes_requested') return decidedBy && `Sent back by ${decidedBy}.`;
  if (hold) return `Held by ${hold.by ?? hold.owner}.`;
  if (approvedBy && approvedBy === (decidedBy ?? approvedBy)) return `Approved by ${approvedBy}.`;
  return lastActorLine(item);
}

/** Tells of the first of the items that has changed, if any has. */
export function whatChanged(shown: Item[], latest: Item[]): string | undefined {
  for (const item of shown) {
    const now = latest.find(({ id }) => id === item.id) ?? item;
    if (versionOf([now]) !== versionOf([item])) return changeLine(item, now);
  }
}

function changeLine(shown: Item, latest: Item): string {
  if (latest.revision !== shown.revision && WAITING_STATES.includes(latest.state))
    return `Superseded — revision ${latest.revision} is the current draft. ${lastActorLine(latest) ?? ''}`.trimEnd();
  if (latest.amended?.id !== shown.amended?.id)
    return `It has just been ${latest.amended?.kind === 'deletion' ? 'unsent' : 'corrected'}.`;
  if (shown.state === 'awaiting_review' && latest.state === 'awaiting_approval') return 'The review is in.';
  const voter = latest.missingVotes && latest.round === shown.round && latest.votes?.at(-1)?.by;
  if (voter) return `${voter} has voted.`;
  return `${decisionLine(latest) ?? 'Changed since you viewed it.'} Now: ${statusOf(latest).label.toLowerCase()}.`;
}

// Everything that a person may do to an item. The cards, the pane, `outbox review` and the commands all draw from this
// table, so they use the same words and keys, and none offers what the store would refuse. The pane bundles this file:
// it may import only types from zod's schemas, and nothing from Node.
import type { Input } from '../api/schemas.ts';
import { destinationLabel, holdLine, votesLine } from '../describe.ts';
import { isOnLadder } from '../gate/trust.ts';
import { formatTime } from '../time/format.ts';
import { localZone } from '../time/zone.ts';
import { AMEND_ACTIONS } from './amend-actions.ts';
import type { Item } from './item.ts';
import { type Clock, confirmation, type ItemAction, type Prompt, type Viewed } from './item-action.ts';
import { allows, type PersonAction } from './life-cycle.ts';
import { isLate, TIME_ACTIONS } from './time-actions.ts';

export type { ActionApi, Answer, Clock, ItemAction, Prompt, Viewed } from './item-action.ts';

export type ActionName = PersonAction | keyof typeof TIME_ACTIONS | keyof typeof AMEND_ACTIONS | 'always' | 'format';

const when = (move: PersonAction) => (item: Item) => allows(item, move);

const isPastDeadline = ({ deadline }: Item, now = Date.now()) => deadline !== undefined && now >= deadline;

function decide(decision: Input<'decide'>['decision'], more?: { always: true }): ItemAction['call'] {
  return (api, viewed, { text, owner, late }) =>
    api.decide({ ...viewed, ...more, decision, late, reason: text, owner: owner?.trim() || undefined });
}

/** What an approval does beside the obvious, as a question. Nothing if there is nothing to add. */
function approvalPrompt(item: Item, { now, zone = localZone() }: Clock = {}, submit?: string, more?: string) {
  const late = isLate(item, now);
  const lateLine = late && `It was to go at ${formatTime(item.sendAt ?? 0, zone)}, which has passed, so it goes now.`;
  const explanation = [holdLine(item), lateLine, more].filter(Boolean).join(' ');
  if (!explanation) return undefined;
  const usual = item.hold ? 'Lift the hold and approve' : 'Approve and send now';
  return { kind: 'confirmation', submit: submit ?? usual, explanation, ...(late && { late }) } satisfies Prompt;
}

function resolve(outcome: Input<'resolve'>['outcome']): ItemAction['call'] {
  return (api, { id, round, idempotencyKey }) => api.resolve({ id, round, idempotencyKey, outcome });
}

/** A call that names no recipient has no scope narrower than its tool, so it is trusted only briefly. */
const isTrustedBriefly = ({ kind, recipient }: Item) => kind === 'tool_call' && !recipient;

export function trustLine(item: Item): string {
  const { kind, personalityId, tool, recipient } = item;
  if (kind === 'message')
    return `From now on ${personalityId} posts to ${destinationLabel(item)} with no approval, unless a draft has a warning.`;
  const scope = recipient
    ? `From now on ${personalityId} runs ${tool} with ${recipient} and any other arguments`
    : `For an hour ${personalityId} runs ${tool} with any arguments that name no recipient`;
  return `${scope}, with no approval, unless a call has a warning or a rule denies it.`;
}

/** What the action's button says for this item. */
export function labelFor(name: ActionName, item: Item): string {
  return name === 'always' && isTrustedBriefly(item) ? 'Allow for an hour' : ACTIONS[name].label;
}

/** In the order in which they are offered. */
export const ACTIONS: Record<ActionName, ItemAction> = {
  approve: {
    label: 'Approve',
    key: 'a',
    publishes: true,
    participle: 'approved',
    done: 'Approved.',
    isOffered: when('approve'),
    prompt: (item, clock) => approvalPrompt(item, clock),
    call: decide('approve'),
  },
  retry: {
    label: 'Retry',
    key: 't',
    publishes: true,
    participle: 'retried',
    done: 'Approved again.',
    isOffered: (item, _, now) => allows(item, 'retry') && !isPastDeadline(item, now),
    prompt: () => undefined,
    call: (api, viewed) => api.retry(viewed),
  },
  revoke: {
    label: 'Revoke',
    key: 'v',
    publishes: false,
    participle: 'revoked',
    done: 'Approval revoked. It waits for a decision again.',
    isOffered: when('revoke'),
    prompt: () => undefined,
    call: (api, viewed) => api.revoke(viewed),
  },
  delivered: {
    label: 'It arrived',
    key: 'i',
    publishes: false,
    participle: 'confirmed',
    done: 'Recorded as arrived.',
    isOffered: when('delivered'),
    prompt: () => confirmation('Record as arrived', 'Look at the destination first. This part is not tried again.'),
    call: resolve('delivered'),
  },
  resend: {
    label: 'Resend',
    key: 'n',
    publishes: true,
    participle: 'resent',
    done: 'Queued to go again.',
    isOffered: (item, _, now) => allows(item, 'resend') && !isResendRequested(item) && !isPastDeadline(item, now),
    prompt: () => confirmation('Send it again', 'If the first attempt did arrive, this posts it twice.'),
    call: resolve('resend'),
  },
  abandon: {
    label: 'Abandon',
    key: 'b',
    publishes: false,
    participle: 'abandoned',
    done: 'Abandoned.',
    isOffered: when('abandon'),
    prompt: () => confirmation('Abandon it', 'Nothing more is tried. Whatever has arrived stays where it is.'),
    call: resolve('abandon'),
  },
  edit: {
    label: 'Edit',
    key: 'e',
    publishes: false,
    participle: 'edited',
    done: 'Saved as a new revision. It still needs approval.',
    isOffered: when('edit'),
    prompt: ({ kind }) => ({
      kind: 'text',
      question: kind === 'tool_call' ? 'All of its arguments, as JSON' : 'Your text',
      explanation: 'Saving approves nothing, and voids any approval.',
      submit: 'Save revision',
    }),
    call: (api, viewed, { text, fields }) => api.edit({ ...viewed, ...fields, body: text }),
  },
  format: {
    label: 'Apply formatting',
    key: 'f',
    publishes: false,
    participle: 'formatted',
    done: 'Formatted, as a new revision. It still needs approval.',
    isOffered: (item) => allows(item, 'edit') && item.looksLikeMarkdown === true,
    prompt: () => undefined,
    call: (api, viewed) => api.edit({ ...viewed, format: 'markdown' }),
  },
  ...TIME_ACTIONS,
  'request-change': {
    label: 'Request change',
    phrase: 'request a change',
    key: 'c',
    publishes: false,
    participle: 'returned',
    done: 'Sent back to the agent.',
    isOffered: when('request-change'),
    prompt: () => ({
      kind: 'reason',
      question: 'What should change?',
      explanation: 'The agent revises this same item.',
      submit: 'Send back',
    }),
    call: decide('request-change'),
  },
  hold: {
    label: 'Hold',
    key: 'h',
    publishes: false,
    participle: 'held',
    done: 'On hold.',
    isOffered: when('hold'),
    prompt: () => ({
      kind: 'reason',
      question: 'What does it wait for?',
      explanation: 'Any approval is pulled back.',
      submit: 'Hold it',
    }),
    call: decide('hold'),
  },
  reject: {
    label: 'Reject',
    key: 'r',
    publishes: false,
    participle: 'rejected',
    done: 'Rejected.',
    isOffered: when('reject'),
    prompt: () => ({
      kind: 'reason',
      question: 'Reason',
      optional: true,
      explanation: 'The agent is told your reason.',
      submit: 'Reject it',
    }),
    call: decide('reject'),
  },
  always: {
    label: 'Always allow',
    key: 'w',
    publishes: true,
    participle: 'approved and trusted',
    done: 'Approved, and trusted.',
    isOffered: (item, ladders) => allows(item, 'approve') && isOnLadder(item, ladders),
    prompt: (item, clock) =>
      approvalPrompt(item, clock, `Approve and ${labelFor('always', item).toLowerCase()}`, trustLine(item)),
    call: decide('approve', { always: true }),
  },
  ...AMEND_ACTIONS,
};

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

/** A person has already asked for this unconfirmed post to be sent again. */
export function isResendRequested(item: Item): boolean {
  return item.resend === 'person';
}

/** The decisions that the item is open to. */
export function offeredActions(item: Item, ladders: string[] = [], now?: number): ActionName[] {
  return ACTION_NAMES.filter((name) => !isAmending(name) && ACTIONS[name].isOffered(item, ladders, now));
}

export function isAmending(name: ActionName): boolean {
  return name in AMEND_ACTIONS;
}

export function offeredAmendments(item: Item, now?: number): ActionName[] {
  return ACTION_NAMES.filter((name) => isAmending(name) && ACTIONS[name].isOffered(item, [], now));
}

/** What to tell the person afterwards. An approval that is one vote of several has not approved the item. */
export function doneLine(action: ItemAction, after: Item): string {
  const votes = action.publishes && after.votes && votesLine(after);
  return votes ? `Your vote is counted. ${votes}` : action.done;
}

export function viewedOf({ id, round, revision, contentHash }: Item): Viewed {
  return { id, round, revision, contentHash };
}

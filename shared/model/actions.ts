// Everything that a person may do to an item. The cards, the pane, `outbox review` and the commands all draw from this
// table, so they use the same words and keys, and none offers what the store would refuse. The pane bundles this file:
// it may import only types from zod's schemas, and nothing from Node.
import type { Input, OutboxApi } from '../api/schemas.ts';
import { destinationOf, holdLine, votesLine } from '../describe.ts';
import { OutboxError } from '../errors.ts';
import { FACTS } from '../platforms/facts.ts';
import { formatTime } from '../time/format.ts';
import { parseTime } from '../time/parse.ts';
import { localZone } from '../time/zone.ts';
import { isOnLadder } from '../trust.ts';
import type { Item } from './item.ts';
import { allows, type PersonAction } from './life-cycle.ts';

export type TimeActionName = 'schedule' | 'move' | 'send-now';

/** These act on a sent post, and answer with a new item. */
const AMENDING = ['correct', 'unsend'] as const;

export type AmendActionName = (typeof AMENDING)[number];

export type ActionName = PersonAction | TimeActionName | AmendActionName | 'always' | 'format';

export type ActionApi = Pick<OutboxApi, 'decide' | 'edit' | 'revoke' | 'retry' | 'resolve' | 'amend'>;

/** The version of the item that the person saw. The store refuses the action if a field given here has changed. */
export type Viewed = Input<'revoke'>;

/** How the person reads and types times. By default, by the clock and the zone of this host or browser. */
export interface Clock {
  now?: number | undefined;
  zone?: string | undefined;
}

export interface Answer extends Clock {
  /** The `late` of the confirmation that the person accepted. */
  late?: boolean | undefined;
  /** The new text of an edit, a time as it was typed, or else the reason. */
  text?: string | undefined;
  /** What else an edit changes. */
  fields?: Omit<Input<'preview'>, 'id' | 'body'> | undefined;
  /** Who a hold waits for. */
  owner?: string | undefined;
}

/** What the person is asked before the action is taken. */
export type Prompt = { explanation: string; submit: string } & (
  | { kind: 'confirmation'; late?: boolean }
  | { kind: 'text' | 'reason' | 'time'; question: string; optional?: true }
);

export interface ItemAction {
  label: string;
  /** How the label reads in a sentence, where that is more than a change of case. */
  phrase?: string;
  key: string;
  /** It lets a post go out or a tool run, so it belongs only where the whole text is shown. */
  publishes: boolean;
  /** Completes "1 …" and "Not …". */
  participle: string;
  /** Tells the person that it worked. */
  done: string;
  /** `ladders` are the personalities whose trust ladder is on, and `now` is the store's time, where that is known. */
  isOffered(item: Item, ladders: string[], now?: number): boolean;
  /** Undefined when the action is taken with no question. */
  prompt(item: Item, clock?: Clock): Prompt | undefined;
  call(api: ActionApi, viewed: Viewed, answer: Answer): Promise<{ item: Item }>;
}

const when = (move: PersonAction) => (item: Item) => allows(item, move);

const isPastDeadline = ({ deadline }: Item, now = Date.now()) => deadline !== undefined && now >= deadline;

function confirmation(submit: string, ...sentences: (string | undefined)[]): Prompt {
  return { kind: 'confirmation', submit, explanation: sentences.filter(Boolean).join(' ') };
}

function decide(decision: Input<'decide'>['decision'], more?: { always: true }): ItemAction['call'] {
  return (api, viewed, { text, owner, late }) =>
    api.decide({ ...viewed, ...more, decision, late, reason: text, owner: owner?.trim() || undefined });
}

/** Its time has passed, so an approval sends it at once. */
export function isLate({ sendAt }: Item, now = Date.now()): boolean {
  return sendAt !== undefined && sendAt <= now;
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

/** A new time is a new revision, so the person sees how their words were read before they approve it. */
const SETS_TIME: Pick<ItemAction, 'publishes' | 'done' | 'prompt' | 'call'> = {
  publishes: false,
  done: 'The time is set, as a new revision. It still needs approval.',
  prompt: (_, { zone = localZone() } = {}) => ({
    kind: 'time',
    question: `When? Such as "tue 9:00" or "tomorrow 14:30", in ${zone}`,
    explanation: 'Setting a time approves nothing, and voids any approval.',
    submit: 'Set the time',
  }),
  async call(api, viewed, { text = '', now, zone = localZone() }) {
    const { at, problem } = await parseTime(text, { zone, now });
    if (problem !== undefined) throw new OutboxError('INVALID_INPUT', problem);
    return api.edit({ ...viewed, sendAt: at });
  },
};

/** Clears the time, and approves exactly the revision that this wrote. */
const sendNow: ItemAction['call'] = async (api, viewed) => {
  const { id, revision = 1, idempotencyKey: key } = viewed;
  const { round } = (await api.edit({ ...viewed, sendAt: null })).item;
  return api.decide({ id, revision: revision + 1, round, idempotencyKey: key && `${key}+`, decision: 'approve' });
};

function resolve(outcome: Input<'resolve'>['outcome']): ItemAction['call'] {
  return (api, { id, round, idempotencyKey }) => api.resolve({ id, round, idempotencyKey, outcome });
}

/** The platform's rules, if the item is a post that can be amended now. */
function amendmentRules({ platform, receipt, amends, amended, openAmendment }: Item) {
  const isUnsent = amended?.kind === 'deletion' && !amended.partly;
  return platform === 'tool' || !receipt || amends || openAmendment || isUnsent
    ? undefined
    : FACTS[platform].amendments;
}

function canUnsend(item: Item, _: string[], now = Date.now()): boolean {
  const rules = amendmentRules(item);
  const isInTime = !rules?.deleteWithinMs || now < (item.sentAt ?? item.updatedAt) + rules.deleteWithinMs;
  return rules !== undefined && isInTime && (item.state === 'sent' || item.state === 'abandoned');
}

/** A call that names no recipient has no scope narrower than its tool, so it is trusted only briefly. */
const isTrustedBriefly = ({ kind, recipient }: Item) => kind === 'tool_call' && !recipient;

export function trustLine(item: Item): string {
  const { kind, personalityId, tool, recipient } = item;
  if (kind === 'message')
    return `From now on ${personalityId} posts to ${destinationOf(item)} with no approval, unless a draft has a warning.`;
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
    call: (api, viewed, { text = '', fields }) => api.edit({ ...viewed, ...fields, body: text }),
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
  schedule: {
    ...SETS_TIME,
    label: 'Send later',
    key: 'l',
    participle: 'given a time',
    isOffered: (item) =>
      item.kind === 'message' &&
      item.sendAt === undefined &&
      !item.amends &&
      allows(item, 'approve') &&
      allows(item, 'edit'),
  },
  move: {
    ...SETS_TIME,
    label: 'Move',
    key: 'm',
    participle: 'moved',
    isOffered: (item) => item.sendAt !== undefined && allows(item, 'edit'),
  },
  'send-now': {
    label: 'Send now',
    key: 'd',
    publishes: true,
    participle: 'approved to go now',
    done: 'Approved, to go now.',
    isOffered: (item, _, now) =>
      item.sendAt !== undefined && !isLate(item, now) && (item.scheduled === true || allows(item, 'approve')),
    prompt: (item, { zone = localZone() } = {}) =>
      confirmation(
        'Approve and send now',
        holdLine(item),
        `It goes now, and not at ${formatTime(item.sendAt ?? 0, zone)}.`,
        item.missingVotes || (item.votes?.length ?? 0) > 1 ? 'The others must approve that too.' : undefined,
      ),
    call: sendNow,
  },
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
  correct: {
    label: 'Correct',
    key: 'p',
    publishes: true,
    participle: 'corrected',
    done: 'Correction proposed, as a new item.',
    isOffered: (item) => item.state === 'sent' && amendmentRules(item) !== undefined,
    prompt: () => ({
      kind: 'text',
      question: 'The corrected text',
      explanation: 'This makes a new item, which needs approval as a post to this chat would. Files stay as they are.',
      submit: 'Propose correction',
    }),
    call: (api, { id, idempotencyKey }, { text = '', fields }) =>
      api.amend({ id, idempotencyKey, body: text, format: fields?.format }),
  },
  unsend: {
    label: 'Unsend',
    key: 'u',
    publishes: true,
    participle: 'unsent',
    done: 'Deletion proposed, as a new item.',
    isOffered: canUnsend,
    prompt: () =>
      confirmation(
        'Propose deletion',
        'This makes a new item, which needs approval as a post to this chat would.',
        'It deletes every message and file of the post.',
      ),
    call: (api, { id, idempotencyKey }) => api.amend({ id, idempotencyKey, delete: true }),
  },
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
  return AMENDING.some((amending) => amending === name);
}

export function offeredAmendments(item: Item, now?: number): ActionName[] {
  return AMENDING.filter((name) => ACTIONS[name].isOffered(item, [], now));
}

/** What to tell the person afterwards. An approval that is one vote of several has not approved the item. */
export function doneLine(action: ItemAction, after: Item): string {
  const votes = action.publishes && after.votes && votesLine(after);
  return votes ? `Your vote is counted. ${votes}` : action.done;
}

export function viewedOf({ id, round, revision, contentHash }: Item): Viewed {
  return { id, round, revision, contentHash };
}

// Everything that a person may do to an item. The cards, the pane, `outbox review` and the commands all draw from this
// table, so they use the same words and keys, and none offers what the store would refuse. The pane bundles this file:
// it may import only types from zod's schemas, and nothing from Node.
import type { Input, OutboxApi } from '../api/schemas.ts';
import { destinationOf, holdLine } from '../describe.ts';
import { isOnLadder } from '../trust.ts';
import type { Item } from './item.ts';
import { allows, type PersonAction } from './life-cycle.ts';

export type ActionName = PersonAction | 'always' | 'format';

export type ActionApi = Pick<OutboxApi, 'decide' | 'edit' | 'revoke' | 'retry' | 'resolve'>;

/** The version of the item that the person saw. The store refuses the action if a field given here has changed. */
export type Viewed = Input<'revoke'>;

export interface Answer {
  /** The new text of an edit, or else the reason. */
  text?: string | undefined;
  /** What else an edit changes. */
  fields?: Omit<Input<'preview'>, 'id' | 'body'> | undefined;
  /** Who a hold waits for. */
  owner?: string | undefined;
}

/** What the person is asked before the action is taken. */
export type Prompt = { explanation: string; submit: string } & (
  | { kind: 'confirmation' }
  | { kind: 'text' | 'reason'; question: string; optional?: true }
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
  prompt(item: Item): Prompt | undefined;
  call(api: ActionApi, viewed: Viewed, answer: Answer): Promise<{ item: Item }>;
}

const when = (move: PersonAction) => (item: Item) => allows(item, move);

const isPastDeadline = ({ deadline }: Item, now = Date.now()) => deadline !== undefined && now >= deadline;

function confirmation(submit: string, ...sentences: (string | undefined)[]): Prompt {
  return { kind: 'confirmation', submit, explanation: sentences.filter(Boolean).join(' ') };
}

function decide(decision: Input<'decide'>['decision'], more?: { always: true }): ItemAction['call'] {
  return (api, viewed, { text, owner }) =>
    api.decide({ ...viewed, ...more, decision, reason: text, owner: owner?.trim() || undefined });
}

function resolve(outcome: Input<'resolve'>['outcome']): ItemAction['call'] {
  return (api, { id, round, idempotencyKey }) => api.resolve({ id, round, idempotencyKey, outcome });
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
    prompt: (item) => item.hold && confirmation('Lift the hold and approve', holdLine(item)),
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
    prompt: () => ({
      kind: 'text',
      question: 'Your text',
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
    done: 'Approved, and trusted from now on.',
    isOffered: (item, ladders) => allows(item, 'approve') && isOnLadder(item, ladders),
    prompt: (item) =>
      confirmation(
        'Approve and always allow',
        holdLine(item),
        `From now on ${item.personalityId} posts to ${destinationOf(item)} with no approval, unless a draft has a warning.`,
      ),
    call: decide('approve', { always: true }),
  },
};

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

/** A person has already asked for this unconfirmed post to be sent again. */
export function isResendRequested(item: Item): boolean {
  return item.resend === 'person';
}

export function offeredActions(item: Item, ladders: string[] = [], now?: number): ActionName[] {
  return ACTION_NAMES.filter((name) => ACTIONS[name].isOffered(item, ladders, now));
}

export function viewedOf({ id, round, revision, contentHash }: Item): Viewed {
  return { id, round, revision, contentHash };
}

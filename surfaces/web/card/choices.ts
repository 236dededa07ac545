// What a person can choose on a card. Which of them an item offers is the life cycle's to say.
import type { Item } from '../../../shared/item.ts';
import { actionsFor, type PersonAction } from '../../../shared/life-cycle.ts';
import { isOnLadder } from '../../../shared/trust.ts';
import { call } from '../api.ts';

export type Choice = PersonAction | 'always';

interface Wording {
  label: string;
  key?: string;
  weight?: 'primary' | 'plain';
  /** What is announced afterwards. */
  done: string;
  /** A choice with a form is made only when that is submitted. */
  form?: { submit: string; explain: string; field?: string; optional?: boolean };
}

export const CHOICES: Record<Choice, Wording> = {
  approve: { label: 'Approve', key: 'a', weight: 'primary', done: 'Approved.' },
  retry: { label: 'Retry', key: 't', weight: 'primary', done: 'Approved again.' },
  revoke: { label: 'Revoke', key: 'u', done: 'Approval revoked. It waits for a decision again.' },
  delivered: {
    label: 'It arrived',
    done: 'Recorded as arrived.',
    form: { submit: 'Record as arrived', explain: 'Look at the destination first. This part is not tried again.' },
  },
  resend: {
    label: 'Resend',
    done: 'Queued to go again.',
    form: { submit: 'Send it again', explain: 'If the first attempt did arrive, this posts it twice.' },
  },
  abandon: {
    label: 'Abandon',
    done: 'Abandoned.',
    form: { submit: 'Abandon it', explain: 'Nothing more is tried. Whatever has arrived stays where it is.' },
  },
  edit: {
    label: 'Edit',
    key: 'e',
    done: 'Saved as a new revision. It still needs approval.',
    form: { submit: 'Save revision', field: 'Your text', explain: 'Saving approves nothing, and voids any approval.' },
  },
  reject: {
    label: 'Reject',
    key: 'r',
    done: 'Rejected.',
    form: { submit: 'Reject it', field: 'Reason', optional: true, explain: 'The agent is told your reason.' },
  },
  'request-change': {
    label: 'Request change',
    key: 'c',
    weight: 'plain',
    done: 'Sent back to the agent.',
    form: { submit: 'Send back', field: 'What should change?', explain: 'The agent revises this same item.' },
  },
  hold: {
    label: 'Hold',
    key: 'h',
    weight: 'plain',
    done: 'On hold.',
    form: { submit: 'Hold it', field: 'What does it wait for?', explain: 'Any approval is pulled back.' },
  },
  always: {
    label: 'Always allow',
    weight: 'plain',
    done: 'Approved, and trusted from now on.',
    form: {
      submit: 'Approve and always allow',
      explain: 'From now on this agent posts to this destination without asking, unless a draft has a warning.',
    },
  },
};

export function choicesFor(item: Item, ladders: string[]): Choice[] {
  const allowed: Choice[] = actionsFor(item);
  if (allowed.includes('approve') && isOnLadder(item, ladders)) allowed.push('always');
  return (Object.keys(CHOICES) as Choice[]).filter((choice) => allowed.includes(choice));
}

export interface Decision {
  choice: Choice;
  /** The new text of an edit, or else the reason. */
  text?: string;
  owner?: string;
}

/** `onScreen` is the item as the person saw it. The store refuses the decision if that is no longer so. */
export function submitDecision(onScreen: Item, { choice, text = '', owner }: Decision): Promise<unknown> {
  const { id, round, revision, contentHash } = onScreen;
  const seen = { id, round, revision, contentHash };
  switch (choice) {
    case 'approve':
    case 'reject':
    case 'request-change':
    case 'hold':
      return call('decide', { ...seen, decision: choice, reason: text, owner: owner?.trim() || undefined });
    case 'always':
      return call('decide', { ...seen, decision: 'approve', always: true });
    case 'edit':
      return call('edit', { ...seen, body: text });
    case 'revoke':
    case 'retry':
      return call(choice, seen);
    case 'delivered':
    case 'resend':
    case 'abandon':
      return call('resolve', { id, round, outcome: choice });
  }
}

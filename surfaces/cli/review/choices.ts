import type { Input, OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { destinationOf } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/item.ts';
import { actionsFor, type PersonAction } from '../../../shared/life-cycle.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { isOnLadder } from '../../../shared/trust.ts';
import { editInEditor } from '../editor.ts';
import type { Keyboard } from './keyboard.ts';

interface Desk extends Pick<Output<'show'>, 'item' | 'revision'> {
  api: OutboxApi;
  keyboard: Keyboard;
}

export interface Choice {
  key: string;
  label: string;
  done: string;
  /** Nothing, if the person backed out. */
  act(desk: Desk): Promise<{ item: Item } | undefined>;
}

/** Every decision names what was on screen, so the store refuses it if anything has changed since. */
function onScreen({ item, revision }: Desk) {
  return { id: item.id, round: item.round, revision: revision.revision, contentHash: revision.contentHash };
}

function withReason(decision: 'reject' | 'hold' | 'request-change', question: string): Choice['act'] {
  return async (desk) => {
    const reason = await desk.keyboard.ask(`${question} (Ctrl-C goes back): `);
    return reason === undefined ? undefined : desk.api.decide({ ...onScreen(desk), decision, reason });
  };
}

function ifConfirmed(question: (item: Item) => string, act: Choice['act']): Choice['act'] {
  return async (desk) => {
    const answer = await desk.keyboard.ask(`${revealLine(question(desk.item))} [y/N] `);
    return /^y(es)?$/i.test(answer ?? '') ? act(desk) : undefined;
  };
}

function resolving(outcome: Input<'resolve'>['outcome']): Choice['act'] {
  return ({ api, item }) => api.resolve({ id: item.id, round: item.round, outcome });
}

const CHOICES: Record<PersonAction, Choice> = {
  approve: {
    key: 'a',
    label: 'approve',
    done: 'approved',
    act: (desk) => desk.api.decide({ ...onScreen(desk), decision: 'approve' }),
  },
  edit: {
    key: 'e',
    label: 'edit',
    done: 'edited',
    act: (desk) =>
      desk.keyboard.lend(() => editInEditor(desk.revision.text, (body) => desk.api.edit({ ...onScreen(desk), body }))),
  },
  'request-change': {
    key: 'c',
    label: 'request a change',
    done: 'returned',
    act: withReason('request-change', 'What should the agent change?'),
  },
  hold: { key: 'h', label: 'hold', done: 'held', act: withReason('hold', 'What does it wait for?') },
  revoke: { key: 'v', label: 'revoke', done: 'revoked', act: (desk) => desk.api.revoke(onScreen(desk)) },
  retry: { key: 't', label: 'retry', done: 'retried', act: (desk) => desk.api.retry(onScreen(desk)) },
  delivered: { key: 'i', label: 'it arrived', done: 'confirmed', act: resolving('delivered') },
  resend: {
    key: 'n',
    label: 'resend',
    done: 'resent',
    act: ifConfirmed(() => 'It may already be there, and would then appear twice. Resend?', resolving('resend')),
  },
  abandon: {
    key: 'b',
    label: 'abandon',
    done: 'abandoned',
    act: ifConfirmed(() => 'Nothing more of it will be sent. Abandon?', resolving('abandon')),
  },
  reject: { key: 'r', label: 'reject', done: 'rejected', act: withReason('reject', 'Reason, if any') },
};

const ALWAYS_ALLOW: Choice = {
  key: 'w',
  label: 'always allow',
  done: 'approved and trusted',
  act: ifConfirmed(
    (item) => `From now on ${item.personalityId} posts to ${destinationOf(item)} with no approval. Always allow?`,
    (desk) => desk.api.decide({ ...onScreen(desk), decision: 'approve', always: true }),
  ),
};

/** `ladders` are the personalities whose trust ladder is on. */
export function choicesFor(item: Item, ladders: string[]): Choice[] {
  return actionsFor(item).flatMap((action) =>
    action === 'approve' && isOnLadder(item, ladders) ? [CHOICES.approve, ALWAYS_ALLOW] : CHOICES[action],
  );
}

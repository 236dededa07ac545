// The one table of legal moves. The store's Lua refuses any move that is not here, every surface offers only the
// actions found here, and the diagram in the docs is checked against it.

export const STATES = [
  'awaiting_review',
  'awaiting_approval',
  'changes_requested',
  'approved',
  'sending',
  'unconfirmed',
  'failed',
  'sent',
  'rejected',
  'expired',
  'abandoned',
  'cancelled',
] as const;

export type State = (typeof STATES)[number];

export const WAITING_STATES: readonly State[] = ['awaiting_review', 'awaiting_approval', 'changes_requested'];
export const FINISHED_STATES: readonly State[] = ['sent', 'rejected', 'expired', 'abandoned', 'cancelled'];

/** Its next move is the reviewer's or a person's. A request for a change counts as a decision. */
export function isUndecided(state: State): boolean {
  return state === 'awaiting_review' || state === 'awaiting_approval';
}

/** Approved, and with no outcome yet. */
export function isInFlight(state: State): boolean {
  return state === 'approved' || state === 'sending';
}

/** Where a wait for an item ends. The store and the client must agree, or the client would ask again and again. */
export function endsWait(
  item: { state: State; hold?: object; scheduled?: boolean },
  until: 'decided' | 'settled' | undefined,
): boolean {
  if (item.hold || item.scheduled) return true;
  return !isUndecided(item.state) && !(until === 'settled' && isInFlight(item.state));
}

/**
 * A state, marked `+partly` once some part has landed. A marked row never leads to a state that means "nothing was
 * sent", so the table alone keeps such an item from being edited, revoked, held or rejected.
 */
export type Situation = State | 'approved+partly' | 'sending+partly' | 'failed+partly';

interface Move {
  from: readonly Situation[];
  to: readonly State[];
}

export const MOVES = {
  review: [{ from: ['awaiting_review'], to: ['awaiting_approval'] }],
  approve: [{ from: ['awaiting_approval'], to: ['approved'] }],
  edit: [{ from: ['awaiting_approval', 'changes_requested', 'approved', 'failed'], to: ['awaiting_approval'] }],
  reject: [{ from: ['awaiting_review', 'awaiting_approval', 'changes_requested', 'failed'], to: ['rejected'] }],
  'request-change': [{ from: ['awaiting_approval'], to: ['changes_requested'] }],
  revise: [{ from: ['changes_requested'], to: ['awaiting_review', 'awaiting_approval'] }],
  hold: [{ from: ['awaiting_approval', 'approved'], to: ['awaiting_approval'] }],
  revoke: [{ from: ['approved'], to: ['awaiting_approval'] }],
  cancel: [
    { from: ['awaiting_review', 'awaiting_approval', 'changes_requested', 'approved', 'failed'], to: ['cancelled'] },
  ],
  /** What `pause --revoke` does. A call that is under way still ends as it will. */
  withdraw: [
    { from: ['approved'], to: ['awaiting_approval'] },
    { from: ['approved+partly'], to: ['failed'] },
    { from: ['sending', 'sending+partly'], to: ['sending'] },
    { from: ['unconfirmed'], to: ['unconfirmed'] },
  ],
  retry: [{ from: ['failed', 'failed+partly'], to: ['approved'] }],
  delivered: [{ from: ['unconfirmed'], to: ['sent', 'approved', 'failed', 'unconfirmed'] }],
  resend: [{ from: ['unconfirmed'], to: ['unconfirmed'] }],
  abandon: [{ from: ['unconfirmed', 'failed+partly'], to: ['abandoned'] }],
  claim: [{ from: ['approved', 'approved+partly', 'unconfirmed'], to: ['sending'] }],
  /** A pause turns away a call that no person approved, or a deny rule any call. */
  refuse: [{ from: ['approved'], to: ['rejected'] }],
  /** A claim ends, and the ledger says where the item stands. */
  release: [{ from: ['sending', 'sending+partly'], to: ['sent', 'approved', 'failed', 'unconfirmed'] }],
  /** The approval no longer covers this route or this time, so a person decides again. */
  void: [{ from: ['approved', 'sending'], to: ['awaiting_approval'] }],
  /** The outcome of an attempt arrives after its claim has ended: a late reply, a read-back or a status webhook. */
  evidence: [
    { from: ['unconfirmed'], to: ['sent', 'approved', 'failed', 'unconfirmed'] },
    { from: ['abandoned'], to: ['sent'] },
    { from: ['sent', 'approved', 'approved+partly'], to: ['failed', 'unconfirmed'] },
    { from: ['failed+partly'], to: ['unconfirmed'] },
  ],
  expire: [
    { from: ['awaiting_review', 'awaiting_approval', 'changes_requested', 'approved', 'failed'], to: ['expired'] },
    { from: ['approved+partly'], to: ['failed'] },
  ],
} as const satisfies Record<string, readonly Move[]>;

export type Action = keyof typeof MOVES;

/** A tool call runs at most once, and only a person changes its arguments. */
export const MESSAGE_ONLY_ACTIONS: readonly Action[] = ['request-change', 'revise', 'retry', 'resend'];

/** A deletion has no text to rewrite. */
const REWRITING_ACTIONS: readonly Action[] = ['edit', 'request-change', 'revise'];

export const PERSON_ACTIONS = [
  'approve',
  'edit',
  'request-change',
  'hold',
  'revoke',
  'retry',
  'delivered',
  'resend',
  'abandon',
  'reject',
] as const satisfies readonly Action[];

export type PersonAction = (typeof PERSON_ACTIONS)[number];

interface ItemProgress {
  kind: 'message' | 'tool_call';
  state: State;
  partsSent: number;
  amends?: { kind: string } | undefined;
}

export function isPartlySent({ state, partsSent }: ItemProgress): boolean {
  return partsSent > 0 && state !== 'sent';
}

function situationOf({ state, partsSent }: ItemProgress): Situation {
  const marked = partsSent > 0 && (state === 'approved' || state === 'sending' || state === 'failed');
  return marked ? `${state}+partly` : state;
}

export function allows(item: ItemProgress, action: Action): boolean {
  if (item.kind === 'tool_call' && MESSAGE_ONLY_ACTIONS.includes(action)) return false;
  if (item.amends?.kind === 'deletion' && REWRITING_ACTIONS.includes(action)) return false;
  const moves: readonly Move[] = MOVES[action];
  return moves.some((move) => move.from.includes(situationOf(item)));
}

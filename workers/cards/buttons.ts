// A card's buttons and the data that they carry. Which actions an item offers is decided in shared/model/actions.ts.
import type { Seen } from '../../queues/cards/records.ts';
import {
  ACTIONS,
  type ActionName,
  type AmendActionName,
  type ItemAction,
  type TimeActionName,
} from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { isInFlight, WAITING_STATES } from '../../shared/model/life-cycle.ts';

/** Rejecting has two buttons: one acts at once, and one asks for a reason. */
export type CardAction = Exclude<ActionName, TimeActionName | AmendActionName> | 'reject-with-reason';

/** Cards that were sent earlier hold these codes, so none may change. `a` and `r` are also Ethos's. */
const BUTTONS: Record<CardAction, { code: string; icon: string; row: number }> = {
  approve: { code: 'a', icon: '✅', row: 0 },
  retry: { code: 't', icon: '🔁', row: 0 },
  reject: { code: 'r', icon: '❌', row: 0 },
  delivered: { code: 'd', icon: '✅', row: 0 },
  resend: { code: 's', icon: '🔁', row: 0 },
  abandon: { code: 'x', icon: '🗑', row: 0 },
  revoke: { code: 'v', icon: '↩️', row: 0 },
  edit: { code: 'e', icon: '✏️', row: 1 },
  format: { code: 'f', icon: '🪄', row: 1 },
  'request-change': { code: 'c', icon: '💬', row: 1 },
  hold: { code: 'h', icon: '⏸', row: 2 },
  'reject-with-reason': { code: 'n', icon: '❌', row: 2 },
  always: { code: 'w', icon: '♾', row: 3 },
};

const CARD_ACTIONS = Object.keys(BUTTONS) as CardAction[];

/** The least that any platform allows a button's data. */
const DATA_LENGTH = 64;

export interface Button {
  action: CardAction | 'reject-all' | 'confirm' | 'cancel';
  label: string;
  data: string;
}

export function itemActionOf(action: CardAction): ItemAction {
  return ACTIONS[action === 'reject-with-reason' ? 'reject' : action];
}

/** What the button asks the person to write before it acts, if anything. */
export function wordsPrompt(action: CardAction, item: Item) {
  const prompt = action === 'reject' ? undefined : itemActionOf(action).prompt(item);
  return prompt?.kind === 'confirmation' ? undefined : prompt;
}

function labelOf(action: CardAction, { kind }: Item): string {
  const { label } = itemActionOf(action);
  if (action === 'approve') return `${label} & ${kind === 'tool_call' ? 'run' : 'send'}`;
  if (action === 'delivered' && kind === 'tool_call') return 'It ran';
  return action === 'reject-with-reason' ? `${label} with reason` : label;
}

/** The round is there for a card whose message was never recorded. Data with no round stands for the first. */
function dataOf(action: CardAction, { id, revision, round }: Seen): string {
  const data = `obx:${BUTTONS[action].code}:${id}:${revision}`;
  return round > 1 && `${data}:${round}`.length <= DATA_LENGTH ? `${data}:${round}` : data;
}

/** `ladders` are the personalities whose trust ladder is on. */
export function buttonsFor(item: Item, showsText: boolean, ladders: string[]): Button[][] {
  function isOffered(action: CardAction): boolean {
    if (!itemActionOf(action).isOffered(item, ladders)) return false;
    if (isInFlight(item.state)) return action === 'revoke';
    if (showsText) return true;
    return !WAITING_STATES.includes(item.state) && !itemActionOf(action).publishes && !wordsPrompt(action, item);
  }
  const rows: Button[][] = [];
  for (const action of CARD_ACTIONS.filter(isOffered)) {
    const { icon, row } = BUTTONS[action];
    rows[row] = [
      ...(rows[row] ?? []),
      { action, label: `${icon} ${labelOf(action, item)}`, data: dataOf(action, item) },
    ];
  }
  return rows.filter(Boolean);
}

/** A personality's name may not fit in a button, so the button names one of its items. */
export function rejectAllButton({ id }: Item): Button {
  return { action: 'reject-all', label: '❌ Reject all waiting', data: `obx:all:${id}` };
}

export function confirmButtons(token: string, label: string): Button[] {
  return [
    { action: 'confirm', label, data: `obx:yes:${token}` },
    { action: 'cancel', label: 'Cancel', data: `obx:no:${token}` },
  ];
}

export type ItemButton = Seen & { kind: 'item'; action: CardAction };

type TappedButton =
  ItemButton | { kind: 'reject-all'; id: string } | { kind: 'confirmation'; token: string; confirmed: boolean };

/** A client can send any data at all, whatever the buttons hold. */
export function readButton(data: string): TappedButton | undefined {
  const [, code, id, revision, round = '1'] =
    /^obx:([a-z]+):([\w-]{1,56})(?::([1-9]\d{0,8})(?::([2-9]|[1-9]\d{1,8}))?)?$/.exec(data) ?? [];
  if (!id) return undefined;
  if (code === 'all') return { kind: 'reject-all', id };
  if (code === 'yes' || code === 'no') return { kind: 'confirmation', token: id, confirmed: code === 'yes' };
  const action = CARD_ACTIONS.find((known) => BUTTONS[known].code === code);
  return action && revision
    ? { kind: 'item', action, id, revision: Number(revision), round: Number(round) }
    : undefined;
}

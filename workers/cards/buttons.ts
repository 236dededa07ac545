// A card's buttons. Which actions an item offers is decided in shared/model/actions.ts.
import { clip, destinationHeading, destinationOf } from '../../shared/describe.ts';
import { ACTIONS, type ActionName, type Clock, type ItemAction, labelFor } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { isInFlight, WAITING_STATES } from '../../shared/model/life-cycle.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { groupData, itemData } from './button-data.ts';
import type { CardContent, Member } from './content.ts';

/** Rejecting has two buttons: one acts at once, and one asks for a reason. */
export type CardAction = ActionName | 'reject-with-reason';

interface ButtonKind {
  /** Cards that were sent earlier hold these codes, so none may change. `a` and `r` are also Ethos's. */
  code: string;
  icon: string;
  row: number;
  /** How a card for several items takes the action: in one decision, or item by item. Absent if it does not offer it. */
  onSeveral?: 'together' | 'each';
}

export const BUTTONS: Record<CardAction, ButtonKind> = {
  approve: { code: 'a', icon: '✅', row: 0, onSeveral: 'together' },
  retry: { code: 't', icon: '🔁', row: 0 },
  reject: { code: 'r', icon: '❌', row: 0, onSeveral: 'together' },
  delivered: { code: 'd', icon: '✅', row: 0 },
  resend: { code: 's', icon: '🔁', row: 0 },
  abandon: { code: 'x', icon: '🗑', row: 0 },
  revoke: { code: 'v', icon: '↩️', row: 0, onSeveral: 'each' },
  edit: { code: 'e', icon: '✏️', row: 1, onSeveral: 'together' },
  format: { code: 'f', icon: '🪄', row: 1, onSeveral: 'together' },
  'request-change': { code: 'c', icon: '💬', row: 1, onSeveral: 'together' },
  hold: { code: 'h', icon: '⏸', row: 2, onSeveral: 'together' },
  'reject-with-reason': { code: 'n', icon: '❌', row: 2, onSeveral: 'together' },
  schedule: { code: 'l', icon: '🕒', row: 3, onSeveral: 'together' },
  move: { code: 'm', icon: '🕒', row: 3, onSeveral: 'together' },
  'send-now': { code: 'g', icon: '⏩', row: 3 },
  correct: { code: 'k', icon: '✏️', row: 3, onSeveral: 'together' },
  unsend: { code: 'u', icon: '🗑', row: 3, onSeveral: 'together' },
  always: { code: 'w', icon: '♾', row: 4 },
};

export const CARD_ACTIONS = Object.keys(BUTTONS) as CardAction[];

/** The codes of the buttons that leave a destination out of a group's decisions, and put it back. */
export const [LEAVE_OUT, PUT_BACK] = ['o', 'i'];

const WHILE_SCHEDULED: CardAction[] = ['move', 'send-now'];
const TOGGLES_PER_ROW = 2;
const TOGGLE_LENGTH = 30;

export interface Button {
  action: CardAction | 'toggle' | 'reject-all' | 'confirm' | 'cancel';
  label: string;
  data: string;
}

export function itemActionOf(action: CardAction): ItemAction {
  return ACTIONS[action === 'reject-with-reason' ? 'reject' : action];
}

/** What the button asks the person to write before it acts, if anything. */
export function wordsPrompt(action: CardAction, item: Item, clock?: Clock) {
  const prompt = action === 'reject' ? undefined : itemActionOf(action).prompt(item, clock);
  return prompt?.kind === 'confirmation' ? undefined : prompt;
}

function labelOf(action: CardAction, item: Item): string {
  if (action === 'always') return labelFor(action, item);
  const { kind, sendAt } = item;
  const { label } = itemActionOf(action);
  if (action === 'approve') return `${label} & ${kind === 'tool_call' ? 'run' : sendAt ? 'schedule' : 'send'}`;
  if (action === 'delivered' && kind === 'tool_call') return 'It ran';
  return action === 'reject-with-reason' ? `${label} with reason` : label;
}

function toggleRows({ id, members }: CardContent, open: Member[]): Button[][] {
  const toggles = open.map((member): Button => {
    const name = revealLine(destinationHeading(member.item) || destinationOf(member.item));
    const label = clip(`${member.isLeftOut ? '⬜' : '☑️'} ${members.indexOf(member) + 1}. ${name}`, TOGGLE_LENGTH);
    return { action: 'toggle', label, data: groupData(member.isLeftOut ? PUT_BACK : LEAVE_OUT, id, members, [member]) };
  });
  return toggles.flatMap((_, at) => (at % TOGGLES_PER_ROW === 0 ? [toggles.slice(at, at + TOGGLES_PER_ROW)] : []));
}

/** `ladders` are the personalities whose trust ladder is on. */
export function buttonsFor(content: CardContent, showsText: boolean, ladders: string[]): Button[][] {
  const { id, members, clock } = content;
  const isSingle = members.length === 1;

  function offers({ item, isCurrent }: Member, action: CardAction): boolean {
    if (!isCurrent || !(isSingle || BUTTONS[action].onSeveral)) return false;
    if (!itemActionOf(action).isOffered(item, ladders, clock.now)) return false;
    if (isInFlight(item.state) && !(item.scheduled && WHILE_SCHEDULED.includes(action))) return action === 'revoke';
    if (showsText) return true;
    return !WAITING_STATES.includes(item.state) && !itemActionOf(action).publishes && !wordsPrompt(action, item);
  }

  function buttonOf(action: CardAction): Button | undefined {
    const offering = members.filter((member) => offers(member, action));
    const kept = offering.filter(({ isLeftOut }) => !isLeftOut);
    // Once only those that were left out remain, they can be rejected without putting them back.
    const chosen = kept.length === 0 && action === 'reject' ? offering : kept;
    const [first] = chosen;
    if (!first) return undefined;
    const { icon, code } = BUTTONS[action];
    const label = `${icon} ${labelOf(action, first.item)}`;
    if (isSingle) return { action, label, data: itemData(code, first) };
    const count = chosen.length === members.length ? 'all' : `${chosen.length} of ${members.length}`;
    return { action, label: `${label} (${count})`, data: groupData(code, id, members, chosen) };
  }

  const rows: Button[][] = [];
  for (const action of CARD_ACTIONS) {
    const [{ row }, button] = [BUTTONS[action], buttonOf(action)];
    if (button) rows[row] = [...(rows[row] ?? []), button];
  }
  const open = isSingle ? [] : members.filter((member) => CARD_ACTIONS.some((action) => offers(member, action)));
  return [...rows.filter(Boolean), ...toggleRows(content, open)];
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

// A card's buttons. Which actions an item offers is decided in shared/model/actions.ts.
import { clip } from '../../shared/describe.ts';
import { ACTIONS, type ActionName, type Clock, labelFor } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { isInFlight, WAITING_STATES } from '../../shared/model/life-cycle.ts';
import { TAKEN_TOGETHER } from '../../shared/model/several.ts';
import { castsVote, hasVoted, isDecidingVote, voteLabel } from '../../shared/model/votes.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { groupData, itemData } from './button-data.ts';
import type { CardContent, Member } from './content.ts';
import { isSeveral, type Several } from './subject.ts';
import { shortName } from './wording.ts';

/** Rejecting has two buttons: one acts at once, and one asks for a reason. */
export type CardAction = ActionName | 'reject-with-reason';

interface ButtonKind {
  /** Cards that were sent earlier hold these codes, so none may change. `a` and `r` are also Ethos's. */
  code: string;
  icon: string;
  row: number;
}

export const BUTTONS: Record<CardAction, ButtonKind> = {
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
  schedule: { code: 'l', icon: '🕒', row: 3 },
  move: { code: 'm', icon: '🕒', row: 3 },
  'send-now': { code: 'g', icon: '⏩', row: 3 },
  correct: { code: 'k', icon: '✏️', row: 3 },
  unsend: { code: 'u', icon: '🗑', row: 3 },
  always: { code: 'w', icon: '♾', row: 4 },
};

export const CARD_ACTIONS = Object.keys(BUTTONS) as CardAction[];

/** The codes of the buttons that leave a destination out of a group's decisions, and put it back. */
export const [LEAVE_OUT, PUT_BACK] = ['o', 'i'];

const ON_SEVERAL: ActionName[] = [...TAKEN_TOGETHER, 'revoke'];
const WHILE_SCHEDULED: CardAction[] = ['move', 'send-now'];
const TOGGLES_PER_ROW = 2;
const TOGGLE_LENGTH = 40;

export interface Button {
  action: CardAction | 'toggle' | 'reject-all' | 'confirm' | 'cancel';
  label: string;
  data: string;
}

export const nameOf = (action: CardAction): ActionName => (action === 'reject-with-reason' ? 'reject' : action);

export const itemActionOf = (action: CardAction) => ACTIONS[nameOf(action)];

/** What the button asks the person to write before it acts, if anything. */
export function wordsPrompt(action: CardAction, item: Item, clock?: Clock) {
  const prompt = action === 'reject' ? undefined : itemActionOf(action).prompt(item, clock);
  return prompt?.kind === 'confirmation' ? undefined : prompt;
}

/** What an approval leads to. */
function verbOf({ kind, amends, sendAt }: Item): string {
  if (amends) return amends.kind === 'deletion' ? 'unsend' : 'correct';
  if (kind === 'tool_call') return 'run';
  return sendAt ? 'schedule' : 'send';
}

function labelOf(action: CardAction, [item, ...others]: Several<Item>, person: string | undefined): string {
  const label = labelFor(nameOf(action), item);
  // Sending now makes a new revision, which takes new votes. Its question says so.
  if (castsVote(nameOf(action)) && action !== 'send-now') {
    const all = [item, ...others];
    if (all.every((one) => hasVoted(one, person))) return 'You have voted';
    if (all.every((one) => hasVoted(one, person) || !isDecidingVote(one, person))) return voteLabel(label);
  }
  if (action === 'approve') return `${label} & ${verbOf(item)}`;
  if (action === 'delivered' && item.kind === 'tool_call') return 'It ran';
  return action === 'reject-with-reason' ? `${label} with reason` : label;
}

function toggleRows({ id, members }: CardContent, open: Member[]): Button[][] {
  const toggles = open.map((member): Button => {
    const label = `${member.isLeftOut ? '⬜' : '☑️'} ${revealLine(shortName(members, member))}`;
    return {
      action: 'toggle',
      label: clip(label, TOGGLE_LENGTH),
      data: groupData(member.isLeftOut ? PUT_BACK : LEAVE_OUT, id, members, [member]),
    };
  });
  return toggles.flatMap((_, at) => (at % TOGGLES_PER_ROW === 0 ? [toggles.slice(at, at + TOGGLES_PER_ROW)] : []));
}

/** `ladders` are the personalities whose trust ladder is on. */
export function buttonsFor(content: CardContent, showsText: boolean, ladders: string[]): Button[][] {
  const { id, members, reader, person } = content;
  const isSingle = members.length === 1;

  function offers({ item, isCurrent }: Member, action: CardAction): boolean {
    if (!isCurrent || !(isSingle || ON_SEVERAL.includes(nameOf(action)))) return false;
    if (!itemActionOf(action).isOffered(item, ladders, reader.now)) return false;
    if (isInFlight(item.state) && !(item.scheduled && WHILE_SCHEDULED.includes(action))) return action === 'revoke';
    if (showsText) return true;
    return !WAITING_STATES.includes(item.state) && !itemActionOf(action).publishes && !wordsPrompt(action, item);
  }

  function buttonOf(action: CardAction): Button | undefined {
    const offering = members.filter((member) => offers(member, action));
    const kept = offering.filter(({ isLeftOut }) => !isLeftOut);
    // Once only those that were left out remain, they can be rejected without putting them back.
    const chosen = kept.length === 0 && action === 'reject' ? offering : kept;
    if (!isSeveral(chosen)) return undefined;
    const items = chosen.map(({ item }) => item) as Several<Item>;
    const { icon, code } = BUTTONS[action];
    const label = `${icon} ${labelOf(action, items, person)}`;
    if (isSingle) return { action, label, data: itemData(code, chosen[0]) };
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

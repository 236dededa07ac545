import type { Item } from '../../shared/item.ts';
import { allows, isInFlight, type PersonAction, WAITING_STATES } from '../../shared/life-cycle.ts';

/** `a` and `r` are Ethos's codes, so its cards still work after a migration. */
const BUTTONS = {
  approve: { code: 'a', label: '✅ Approve & send', needs: 'approve' },
  reject: { code: 'r', label: '❌ Reject', needs: 'reject' },
  retry: { code: 't', label: '🔁 Retry', needs: 'retry' },
  delivered: { code: 'd', label: '✅ It arrived', needs: 'delivered' },
  resend: { code: 's', label: '🔁 Resend', needs: 'resend' },
  abandon: { code: 'x', label: '🗑 Abandon', needs: 'abandon' },
  revoke: { code: 'v', label: '↩️ Revoke', needs: 'revoke' },
  always: { code: 'w', label: '♾ Always allow', needs: 'approve' },
  edit: { code: 'e', label: '✏️ Edit', needs: 'edit' },
  'request-change': { code: 'c', label: '💬 Request change', needs: 'request-change' },
  hold: { code: 'h', label: '⏸ Hold', needs: 'hold' },
  'reject-with-reason': { code: 'n', label: '❌ Reject with reason', needs: 'reject' },
} as const satisfies Record<string, { code: string; label: string; needs: PersonAction }>;

export type CardAction = keyof typeof BUTTONS;

export interface Button {
  action: CardAction;
  label: string;
  data: string;
}

/** No state allows more than three of the first row. */
const ROWS: readonly (readonly CardAction[])[] = [
  ['approve', 'retry', 'reject', 'delivered', 'resend', 'abandon', 'revoke'],
  ['edit', 'request-change'],
  ['hold', 'reject-with-reason'],
  ['always'],
];

const TOOL_LABELS: Partial<Record<CardAction, string>> = { approve: '✅ Approve & run', delivered: '✅ It ran' };

/** What may be done without reading the text. */
const SENDS_NOTHING: readonly CardAction[] = ['reject', 'delivered', 'abandon', 'revoke'];

export function buttonsFor(item: Item, card: { showsText: boolean; offersTrust: boolean }): Button[][] {
  function isOffered(action: CardAction): boolean {
    if (!allows(item, BUTTONS[action].needs)) return false;
    if (isInFlight(item.state)) return action === 'revoke';
    if (!card.showsText) return !WAITING_STATES.includes(item.state) && SENDS_NOTHING.includes(action);
    if (action === 'resend') return item.resend !== 'person';
    return action !== 'always' || card.offersTrust;
  }
  const button = (action: CardAction): Button => ({
    action,
    label: (item.kind === 'tool_call' && TOOL_LABELS[action]) || BUTTONS[action].label,
    data: `obx:${BUTTONS[action].code}:${item.id}:${item.revision}`,
  });
  return ROWS.map((row) => row.filter(isOffered).map(button)).filter((row) => row.length > 0);
}

/** A client can send any data at all, whatever the buttons hold. */
export function readButton(data: string): { action: CardAction; id: string; revision: number } | undefined {
  const [, code, id, revision] = /^obx:([a-z]):([\w-]{1,56}):([1-9]\d{0,8})$/.exec(data) ?? [];
  const action = (Object.keys(BUTTONS) as CardAction[]).find((known) => BUTTONS[known].code === code);
  return action && id ? { action, id, revision: Number(revision) } : undefined;
}

import { type State, WAITING_STATES } from '../../../shared/model/life-cycle.ts';

export interface InboxSection {
  title: string;
  /** Replaces the title while the section holds a tool call. */
  titleWithTools?: string;
  states: readonly State[];
  pageSize: number;
  /** A person works through it, so arrivals join at the end. */
  isQueue?: boolean;
  /** Without it, an empty section is left out. */
  empty?: string;
}

export const SECTIONS: InboxSection[] = [
  { title: 'Needs attention', states: ['unconfirmed', 'failed'], pageSize: 10, isQueue: true },
  {
    title: 'Needs your approval',
    states: WAITING_STATES,
    pageSize: 25,
    isQueue: true,
    empty: 'Nothing is waiting. New drafts appear here by themselves; try one with `ethos send`.',
  },
  {
    title: 'Approved · sending',
    titleWithTools: 'Approved',
    states: ['approved', 'sending'],
    pageSize: 10,
    empty: 'Nothing is on its way.',
  },
  { title: 'Sent', states: ['sent'], pageSize: 5, empty: 'Nothing has been sent yet.' },
  {
    title: 'Rejected & expired',
    states: ['rejected', 'expired', 'abandoned', 'cancelled'],
    pageSize: 5,
    empty: 'Nothing has been rejected, and nothing has expired.',
  },
];

export function sectionOf(state: State): number {
  return SECTIONS.findIndex(({ states }) => states.includes(state));
}

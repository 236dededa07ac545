import type { Item } from '../../../shared/model/item.ts';
import { FINISHED_STATES, type State } from '../../../shared/model/life-cycle.ts';

export interface InboxSection {
  title: string;
  /** Replaces the title while the section holds a tool call. */
  titleWithTools?: string;
  states: readonly State[];
  /** Takes only the approved items that wait for their time, or none of those. */
  scheduled?: boolean;
  order: 'oldest' | 'newest';
  pageSize: number;
  /** Its items wait for a person. */
  needsPerson?: boolean;
  /** Without it, an empty section is left out. */
  empty?: string;
}

export const SECTIONS: InboxSection[] = [
  { title: 'Needs attention', states: ['unconfirmed', 'failed'], order: 'oldest', pageSize: 10, needsPerson: true },
  {
    title: 'Needs your approval',
    states: ['awaiting_approval'],
    order: 'oldest',
    pageSize: 25,
    needsPerson: true,
    empty: 'Nothing is waiting. New drafts appear here by themselves; try one with `ethos send`.',
  },
  {
    title: 'With the reviewer or the agent',
    states: ['awaiting_review', 'changes_requested'],
    order: 'oldest',
    pageSize: 10,
  },
  {
    title: 'Approved · sending',
    titleWithTools: 'Approved',
    states: ['approved', 'sending'],
    scheduled: false,
    order: 'newest',
    pageSize: 10,
    empty: 'Nothing is on its way.',
  },
  { title: 'Scheduled', states: ['approved'], scheduled: true, order: 'oldest', pageSize: 5 },
  { title: 'Sent', states: ['sent'], order: 'newest', pageSize: 5, empty: 'Nothing has been sent yet.' },
  {
    title: 'Rejected & expired',
    states: FINISHED_STATES.filter((state) => state !== 'sent'),
    order: 'newest',
    pageSize: 5,
    empty: 'Nothing has been rejected, and nothing has expired.',
  },
];

export function sectionOf(item: Item): number {
  return SECTIONS.findIndex(
    ({ states, scheduled = false }) => states.includes(item.state) && scheduled === Boolean(item.scheduled),
  );
}

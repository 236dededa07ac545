import type { Prompt } from '../../queues/cards/records.ts';
import type { CardAction } from './buttons.ts';

/** The buttons that ask for words before they act. A title fits the 24 characters of a Slack modal's. */
export const QUESTIONS = {
  edit: { title: 'Edit the draft', asks: 'the whole new text', effect: 'It gets a new card, and approves nothing.' },
  'request-change': {
    title: 'Request a change',
    asks: 'what should change',
    effect: 'The agent is told, and revises.',
  },
  hold: { title: 'Hold', asks: 'what it waits for', effect: 'It stays undecided until it expires.' },
  'reject-with-reason': { title: 'Reject', asks: 'the reason', effect: 'The agent is told.' },
} as const satisfies Partial<Record<CardAction, object>>;

export type Asking = keyof typeof QUESTIONS;
export type Question = Prompt<Asking>;

export function isAsking(action: string): action is Asking {
  return Object.hasOwn(QUESTIONS, action);
}

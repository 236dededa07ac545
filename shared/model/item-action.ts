// The shape of one entry in the table of actions.ts.
import type { Input, OutboxApi } from '../api/schemas.ts';
import type { Item } from './item.ts';

export type ActionApi = Pick<OutboxApi, 'decide' | 'edit' | 'revoke' | 'retry' | 'resolve' | 'amend'>;

/** The version of the item that the person saw. The store refuses the action if a field given here has changed. */
export type Viewed = Input<'revoke'>;

/** How the person reads and types times. By default, by the clock and the zone of this host or browser. */
export interface Clock {
  now?: number | undefined;
  zone?: string | undefined;
}

export interface Answer extends Clock {
  /** The `late` of the confirmation that the person accepted. */
  late?: boolean | undefined;
  /** The new text of an edit, a time as it was typed, or else the reason. */
  text?: string | undefined;
  /** What else an edit changes. */
  fields?: Omit<Input<'preview'>, 'id' | 'body'> | undefined;
  /** Who a hold waits for. */
  owner?: string | undefined;
}

/** What the person is asked before the action is taken. */
export type Prompt = { explanation: string; submit: string } & (
  | { kind: 'confirmation'; late?: boolean }
  | { kind: 'text' | 'reason' | 'time'; question: string; optional?: true }
);

export interface ItemAction {
  label: string;
  /** How the label reads in a sentence, where that is more than a change of case. */
  phrase?: string;
  key: string;
  /** It lets a post go out or a tool run, so it belongs only where the whole text is shown. */
  publishes: boolean;
  /** Completes "1 …" and "Not …". */
  participle: string;
  /** Tells the person that it worked. */
  done: string;
  /** `ladders` are the personalities whose trust ladder is on, and `now` is the store's time, where that is known. */
  isOffered(item: Item, ladders: string[], now?: number): boolean;
  /** Undefined when the action is taken with no question. */
  prompt(item: Item, clock?: Clock): Prompt | undefined;
  call(api: ActionApi, viewed: Viewed, answer: Answer): Promise<{ item: Item }>;
}

export function confirmation(submit: string, ...sentences: (string | undefined)[]): Prompt {
  return { kind: 'confirmation', submit, explanation: sentences.filter(Boolean).join(' ') };
}

// A correction or a deletion of a sent post. It is a post to the same chat, by the same bot, whose revision lists changes
// to messages that are already there. Each change is one call, and so one part in the ledger.

export const AMENDMENT_KINDS = ['correction', 'deletion'] as const;

export type AmendmentKind = (typeof AMENDMENT_KINDS)[number];

/** On the amendment's action. */
export interface Amends {
  /** The original post. */
  id: string;
  kind: AmendmentKind;
  /** The last amendment that had reached the post when this one was proposed. */
  after?: string | undefined;
  /** The messages and files that the amendments until then had deleted, so that the next one need not read those. */
  deleted?: string[] | undefined;
}

/** On the original. One that ends with nothing tried is taken off its list, and only the last can be unfinished. */
export interface AmendmentEntry {
  id: string;
  kind: AmendmentKind;
  /** When it finished. */
  at?: number;
  /** It was abandoned, so only some of its changes may have been made. */
  partly?: true;
}

export type Change =
  /** `part` is the revision's part that the message is to show, from 1. A caption that is given none is cleared. */
  | { kind: 'edit'; messageId: string; part?: number | undefined; isCaption?: true | undefined }
  | { kind: 'delete'; messageId: string }
  /** Where a file outlives the message that shared it. */
  | { kind: 'delete-file'; messageId: string; fileId: string };

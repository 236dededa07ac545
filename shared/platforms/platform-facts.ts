import type { Attachment, Part } from '../model/part.ts';
import type { Parent } from '../model/source.ts';
import type { Warning } from '../model/warning.ts';

/** At most `count` posts in any `perMs`. */
export interface Rate {
  count: number;
  perMs: number;
}

export interface Address {
  chatId: string;
  threadId?: string | undefined;
  subject?: string | undefined;
  cc?: string[] | undefined;
  bcc?: string[] | undefined;
}

/** How the pane draws a post. */
export interface Look {
  /** A chat bubble, a message under its sender's name, or a mail with headers. */
  layout: 'bubble' | 'feed' | 'letter';
  /** A CSS colour, which tints the preview. */
  colour: string;
  /** An SVG path, stroked in a box of 24 by 24. */
  icon: string;
}

export interface Replies {
  /** `itsParent` is what that message answered, where it is one of ours. Throws INVALID_INPUT for a malformed id. */
  parentOf(messageId: string, itsParent?: Parent): Parent;
  /** Into the parent's chat and thread, quoting it; into the thread that it is in or starts; or to any recipient. */
  go: 'beside the parent' | 'under the parent' | 'anywhere';
  /** A reply to an older message is delivered without its quote, and with no error. */
  withinMs?: number;
}

/** The message id in the receipt of a post that was found to have been posted, and deleted since. */
export const ALREADY_DELETED = 'deleted';

export interface AmendmentRules {
  /** A bot cannot delete a message that is older. */
  deleteWithinMs?: number;
  /** Absent where a caption cannot be edited. `indexInAlbum` says which of an album's messages holds it. */
  captions?: { maxLength: number; indexInAlbum?(files: Attachment[]): number };
}

/** What the rules need to know of a platform, with no network and no SDK. */
export interface PlatformFacts {
  /** The name that people know it by. */
  label: string;
  look: Look;
  /** The most that one message may hold, in the unit of `lengthOf`. */
  maxLength: number;
  /** Length as the platform counts it, transport escaping included. */
  lengthOf(text: string): number;
  /** Why this address cannot be right, with how to find the right one. */
  addressProblem(address: Address): string | undefined;
  /** The one spelling of a chat that lanes, pauses, repeats and trust go by. Absent where a chat has only one. */
  canonicalChat?(chatId: string): string;
  /** Its adapter can ask what a chat is called. */
  hasTitles?: true;
  /** Where ids tell a person from a group or a channel: the shape of a person's, and that shape in words. */
  personId?: { shape: RegExp; rule: string };
  /** What the platform will alter in this text, or what else its approver should know. */
  warnings(text: string): Warning[];
  /** Lays files out among a text's parts, each part one visible call. Throws INVALID_INPUT for what cannot be sent. */
  withFiles(parts: Part[], files: Attachment[]): Part[];
  replies: Replies;
  /** Absent where a sent message can be neither edited nor deleted. */
  amendments?: AmendmentRules;
  /** Its messages have a subject, cc and bcc. */
  hasHeaders?: boolean;
  chatRates(chatId: string): readonly Rate[];
  /** The least time between two posts by one bot, whatever their chats. */
  botGapMs: number;
  /** An unknown attempt can be looked up in the chat's history. */
  readsBack?: boolean;
  /** A chat's message ids count up, so a read-back can start from the latest receipt. */
  numbersMessages?: boolean;
  /** For this long after an attempt, the platform drops a repeat of it. */
  replayMs?: number;
}

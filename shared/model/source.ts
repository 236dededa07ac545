import type { Attachment } from './part.ts';

/** The message that a post answers. */
export interface Parent {
  /** The platform's own id. */
  messageId: string;
  /** Set when the draft named one of our items. */
  itemId?: string;
  /** For an email: the Message-IDs of the thread before the parent, oldest first. */
  references?: string[];
}

/** What a revision's author wrote. A field at its default is absent, so that it does not change the hash. */
export interface Source {
  /** For a tool call, its arguments as canonical JSON. */
  text: string;
  format?: 'markdown';
  subject?: string;
  attachments?: Attachment[];
  replyTo?: Parent;
  cc?: string[];
  /** With those of the email account. */
  bcc?: string[];
  /** The email account's Reply-To. */
  replyAddress?: string;
  linkPreview?: true;
  mentions?: true;
  /** When it is to go, in epoch milliseconds. */
  sendAt?: number;
}

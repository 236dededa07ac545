// What a webhook payload or a mail is converted to.
import type { Input } from '../../shared/api/schemas.ts';
import { clip } from '../../shared/describe.ts';
import type { Parent } from '../../shared/model/source.ts';

export interface IncomingFile {
  name: string;
  alt?: string;
  content: Uint8Array;
}

export interface Submission {
  fields: Pick<Input<'propose'>, 'to' | 'bot' | 'body' | 'format' | 'subject' | 'cc' | 'bcc'>;
  files: IncomingFile[];
  /** Sentences on where it came from, for the approver. */
  notes: string[];
  /** What the sender wrote and readers will not get. */
  dropped: string[];
  replyTo?: Parent;
  /** The sender's own id for the message. */
  id?: string;
}

/** A sender's words inside one of our sentences. */
export const quoted = (text: string) => JSON.stringify(clip(text, 100));

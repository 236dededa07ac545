// The last step for a webhook payload and for a mail: store its files, then propose it like any agent's draft.
import type { Readable } from 'node:stream';
import type { Conversion } from '../../queues/admission.ts';
import { perform } from '../../queues/api.ts';
import { acceptDraft } from '../../queues/messages.ts';
import type { Request } from '../../queues/outbox.ts';
import { type Input, parseInput } from '../../shared/api/schemas.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { clip } from '../../shared/describe.ts';
import { OutboxError } from '../../shared/errors.ts';
import { LIMITS, MINUTE } from '../../shared/limits.ts';
import { NOT_CARRIED } from '../../shared/model/warning.ts';
import { revealLine } from '../../shared/text/invisible.ts';

/** With no id to go by, the same content within this time is a retry. Later, it is an alert that has fired again. */
const RETRY_MS = 5 * MINUTE;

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
  replyTo?: Conversion['replyTo'];
  /** The sender's own id for the message. */
  id?: string;
}

/** A sender's words inside one of our sentences. */
export const quoted = (text: string) => JSON.stringify(clip(text, 100));

const oneLine = (text: string) => clip(revealLine(text.toWellFormed()));

/** The whole stream, or nothing as soon as it is known to be too long. The caller discards the rest. */
export async function readAtMost(stream: Readable, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function storeFiles(request: Request, files: IncomingFile[]) {
  if (files.length > LIMITS.attachments)
    throw new OutboxError('TOO_LARGE', `It has ${files.length} files, and the limit is ${LIMITS.attachments}.`);
  const attachments = [];
  for (const { name, alt, content } of files) {
    const { file } = await perform(request, 'upload', { name: clip(name.toWellFormed()), content });
    attachments.push({ id: file.id, alt: alt ? clip(alt) : undefined });
  }
  return attachments;
}

/** Returns the ids of the items, once they are stored. */
export async function submit(request: Request, { fields, files, notes, replyTo, id, ...rest }: Submission) {
  const isEmpty = ({ content }: IncomingFile) => content.length === 0;
  const empty = files.filter(isEmpty).map(({ name }) => `the empty file ${quoted(name)}`);
  const dropped = [...new Set([...rest.dropped, ...empty])];
  const attachments = await storeFiles(
    request,
    files.filter((file) => !isEmpty(file)),
  );
  const input = parseInput('propose', { ...fields, attachments, note: oneLine(notes.join(' ')) });
  const idempotencyKey = sha256(JSON.stringify(id ?? [input, replyTo]));
  const warning = { code: NOT_CARRIED, message: oneLine(`Not carried over: ${dropped.join('; ')}.`) };
  const { stored } = await acceptDraft(
    request,
    { ...input, idempotencyKey },
    { replyTo, warnings: dropped.length > 0 ? [warning] : undefined, keyLifeMs: id ? undefined : RETRY_MS },
  );
  return stored.map((item) => item.id);
}

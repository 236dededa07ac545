// The last step for a webhook payload and for a mail: store its files, then propose it like any agent's draft.
import { perform } from '../../queues/api.ts';
import { acceptDraft } from '../../queues/messages.ts';
import type { Request } from '../../queues/outbox.ts';
import { parseInput } from '../../shared/api/schemas.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { clip } from '../../shared/describe.ts';
import { OutboxError } from '../../shared/errors.ts';
import { LIMITS, MINUTE } from '../../shared/limits.ts';
import { NOT_CARRIED } from '../../shared/model/warning.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { type IncomingFile, quoted, type Submission } from './submission.ts';

/** With no id to go by, the same content within this time is a retry. Later, it is an alert that has fired again. */
const RETRY_MS = 5 * MINUTE;

const oneLine = (text: string) => clip(revealLine(text.toWellFormed()));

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
export async function submit(request: Request, submission: Submission) {
  const { fields, files, notes, replyTo, id } = submission;
  const isEmpty = ({ content }: IncomingFile) => content.length === 0;
  const empty = files.filter(isEmpty).map(({ name }) => `the empty file ${quoted(name)}`);
  const dropped = [...new Set([...submission.dropped, ...empty])];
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

// Builds the MIME message of a post. Files are read only as the message is streamed to the server.
import { Readable } from 'node:stream';
import MailComposer from 'nodemailer/lib/mail-composer';
import type { Attachment } from '../../../shared/model/part.ts';
import type { Post } from '../../../shared/model/post.ts';
import { contentIdOf } from '../../../shared/platforms/email-files.ts';
import { totalBytes } from '../../../shared/platforms/file-layout.ts';
import type { ReadFile } from '../adapter.ts';

/** An object, so that the library does not parse the address for a name or a second recipient. */
const mailbox = (address: string) => ({ name: '', address });

function attachmentsOf(files: Attachment[], html: string | undefined, readFile: ReadFile) {
  async function* bytesOf(file: Attachment) {
    yield* readFile(file);
  }
  return files.map((file, index) => {
    const cid = contentIdOf(file, index);
    return {
      filename: file.name,
      contentType: file.type,
      contentTransferEncoding: 'base64' as const,
      content: Readable.from(bytesOf(file), { objectMode: false }),
      cid: html?.includes(`src="cid:${cid}"`) ? cid : undefined,
      headers: file.alt ? { 'Content-Description': file.alt } : undefined,
    };
  });
}

/** The Message-ID is the same on every attempt, so a recipient's software can recognise a second copy. */
export function compose(from: string, post: Post, readFile: ReadFile) {
  const { itemId, revision, part, files = [], replyTo: parent } = post;
  const html = typeof post.markup === 'string' ? post.markup : undefined;
  const message = new MailComposer({
    from,
    to: mailbox(post.chatId),
    cc: post.cc?.map(mailbox),
    bcc: post.bcc?.map(mailbox),
    replyTo: post.replyAddress,
    inReplyTo: parent?.messageId,
    references: parent && [...(parent.references ?? []), parent.messageId],
    subject: post.subject,
    text: post.text,
    html,
    attachments: attachmentsOf(files, html, readFile),
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  const envelope = message.getEnvelope();
  const messageId = `<${itemId}.${revision}.${part}@${String(envelope.from).split('@').at(-1)}>`;
  message.setHeader('Message-ID', messageId);
  // The files' length in base64, which lets a server with a lower limit refuse before they are sent.
  const size = Math.ceil((totalBytes(files) * 4) / 3);
  return { envelope: { ...envelope, size }, messageId, stream: () => message.createReadStream() };
}

// From a raw mail to a draft. Only what is read here is kept, and the mail that goes out is built anew from it.
import { type ParsedMail, type StructuredHeader, simpleParser } from 'mailparser';
import { OutboxError } from '../../shared/errors.ts';
import type { Parent } from '../../shared/model/source.ts';
import { canonicalAddress, emailParent } from '../../shared/platforms/email.ts';
import { quoted, type Submission } from '../intake/submission.ts';
import { textOfHtml } from './html-text.ts';
import { addressesIn, recipientsOf } from './recipients.ts';

/** Headers that are carried, or that say nothing to a reader. */
const ROUTINE_HEADER =
  /^(?:from|sender|to|b?cc|subject|date|message-id|in-reply-to|references|reply-to|received|return-path|mime-version|user-agent|x-mailer|x-application|content-.*)$/;
/** A signature covers the original bytes, so it would fail on the rebuilt mail. */
const SIGNATURE = /^application\/(?:x-)?(?:pkcs7|pgp)-signature$/;

const malformed = (cause: string) => new OutboxError('INVALID_INPUT', `The mail is malformed: ${cause}.`);

/** The parser is lenient, and would silently lose the text of a mail with one of these faults. */
async function parse(raw: Buffer): Promise<ParsedMail> {
  const options = { skipHtmlToText: true, skipTextToHtml: true, skipTextLinks: true, skipImageLinks: true };
  const mail = await simpleParser(raw, options).catch(() => {
    throw malformed('its headers are too long, or it has too many parts');
  });
  if (mail.headerLines.some(({ key, line }) => line && !/^[!-9;-~]+$/.test(key)))
    throw malformed('a line among its headers is not a header. Put an empty line before the text');
  if (mail.headerLines.some(({ line }) => /\r(?!\n)/.test(line))) throw malformed('its lines end in CR, not CRLF');
  const type = mail.headers.get('content-type') as StructuredHeader | undefined;
  if (type && /^multipart\//i.test(type.value) && !raw.includes(`--${type.params.boundary}--`))
    throw malformed('it is cut short, or its parts do not match its boundary');
  return mail;
}

function bodyOf({ text = '', html }: ParsedMail, dropped: string[]): string {
  if (text.includes('\ufffd') || (html || '').includes('\ufffd'))
    dropped.push('characters that are not in the charset that it states');
  if (html && text.trim() === '') return textOfHtml(html, dropped).trim();
  if (html) dropped.push('its HTML version');
  return text.trimEnd();
}

function parentOf({ inReplyTo, references = [] }: ParsedMail, dropped: string[]): Parent | undefined {
  const idsIn = (header: string | string[] = ''): string[] => String(header).match(/<[^<>\s]+>/g) ?? [];
  const answered = idsIn(inReplyTo);
  const thread = new Set([...idsIn(references).filter((id) => !answered.includes(id)), ...answered]);
  let parent: Parent | undefined;
  for (const id of thread) {
    try {
      parent = emailParent(id, parent);
    } catch {
      dropped.push(`its reply to ${quoted(id)}, which is not a Message-ID`);
    }
  }
  return parent;
}

export async function readMail(raw: Buffer, envelope: string[]): Promise<Submission> {
  const mail = await parse(raw);
  const [from] = addressesIn(mail.from);
  const notes = [`Came by SMTP${from ? ` from ${quoted(from)}` : ''}, and goes from the bot's own address.`];
  const dropped = addressesIn(mail.replyTo).map((address) => `its Reply-To ${quoted(address)}`);
  const headers = new Set(mail.headerLines.map(({ key }) => key).filter((key) => key && !ROUTINE_HEADER.test(key)));
  if (headers.size > 0) dropped.push(`the headers ${[...headers].map(quoted).join(', ')}`);

  const attachments = mail.attachments.filter(({ contentType }) => !SIGNATURE.test(contentType));
  if (attachments.length < mail.attachments.length) dropped.push('its signature');
  const files = attachments.map(({ filename, content }) => ({ name: filename || 'attachment', content }));
  const subject = mail.subject?.replace(/\s+/g, ' ').trim() || undefined;
  // A draft cannot be empty, and many alerts are only a subject.
  const body = bodyOf(mail, dropped) || (files.length === 0 && subject) || '';
  return {
    fields: { ...recipientsOf(mail, envelope, { notes, dropped }), subject, body },
    files,
    notes,
    dropped,
    replyTo: parentOf(mail, dropped),
    // A relay may hand over one message several times, each for some of its recipients.
    id: mail.messageId && [mail.messageId, ...envelope.map(canonicalAddress).sort()].join(' '),
  };
}

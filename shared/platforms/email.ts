import type { FieldKinds } from '../config/field-kinds.ts';
import { OutboxError } from '../errors.ts';
import { LIMITS, SECOND } from '../limits.ts';
import type { Parent } from '../model/source.ts';
import { recipientsOf, shapeProblem, threadProblem } from './address.ts';
import { type Alteration, alterationsIn } from './alterations.ts';
import { emailWithFiles } from './email-files.ts';
import type { PlatformFacts } from './platform-facts.ts';

// Narrower than RFC 5322: quotes, comments, groups, and the % and ! of source routes can each name another recipient.
const LOCAL_WORD = "[\\p{L}\\p{M}\\p{N}#$&'*+/=?^_`{|}~-]+";
const DOMAIN_LABEL = '[\\p{L}\\p{M}\\p{N}-]+';
/** Made on use: looking up Unicode classes would slow the start of every command. */
const mailbox = () => new RegExp(`^${LOCAL_WORD}(?:\\.${LOCAL_WORD})*@${DOMAIN_LABEL}(?:\\.${DOMAIN_LABEL})*$`, 'u');

/** A domain, or an address in brackets (RFC 5321, section 4.1.1.1). */
const HELO_NAME = /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[(?:[\d.]+|IPv6:[\da-f:.]+)\])$/i;

const ALTERATIONS: readonly Alteration[] = [
  { code: 'email-line-breaks', pattern: /\r(?!\n)/, message: 'Email turns a lone carriage return into a line break.' },
];

function subjectProblem(subject = ''): string | undefined {
  if (/[\p{Cc}\u2028\u2029]/u.test(subject)) {
    return 'An email subject is one line. Remove its line breaks, tabs and other control characters.';
  }
  if (/=\?[^?\s]+\?[bq]\?/i.test(subject)) {
    return 'The subject holds an encoded word (=?…?=), which mail programs show as other text. Write it as plain text.';
  }
  return undefined;
}

function mailboxProblem(address: string): string | undefined {
  const fix =
    'Give a bare address such as ops@example.com, with no name or brackets. List other recipients in cc or bcc.';
  return shapeProblem(address, mailbox(), 'one email address', fix);
}

/** Folds only ASCII case, which mail servers ignore. */
export const canonicalAddress = (address: string) => address.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

const ID_HALF = '[!-;=?A-~]+';
const MESSAGE_ID = new RegExp(`^<${ID_HALF}@${ID_HALF}>$`);
/** The id with which Amazon SES accepts a mail, and the left half of the Message-ID that it gives it. */
export const SES_ID = /^[\da-f]{8,}(?:-[\da-f]+){4,8}$/;
/** A long thread keeps its first message and its latest ones, which is all that mail programs thread by. */
const LATEST_REFERENCES = 18;

/** `itsParent` is known when the parent is one of our own mails, and was itself a reply (RFC 5322 §3.6.4). */
export function emailParent(given: string, itsParent?: Parent): Parent {
  const bare = given.trim().replace(/^<(.*)>$/, '$1');
  const messageId = `<${SES_ID.test(bare) ? `${bare}@email.amazonses.com` : bare}>`;
  const fix = "Copy the Message-ID header of the mail to answer, as in <id@example.com>, or give a sent item's id.";
  if (!MESSAGE_ID.test(messageId)) {
    throw new OutboxError('INVALID_INPUT', `inReplyTo: ${JSON.stringify(given)} is not a Message-ID. ${fix}`);
  }
  if (!itsParent) return { messageId };
  const earlier = [...(itsParent.references ?? []), itsParent.messageId];
  return { messageId, references: [...earlier.slice(0, 1), ...earlier.slice(1).slice(-LATEST_REFERENCES)] };
}

export const email: PlatformFacts = {
  label: 'Email',
  look: { layout: 'letter', colour: '#64748b', icon: 'M3.5 6h17v12h-17zM4 7l8 6 8-6' },
  // Any draft fits, so an email is never split.
  maxLength: LIMITS.textBytes,
  lengthOf: (text) => text.length,
  addressProblem: (address) =>
    recipientsOf(address).map(mailboxProblem).find(Boolean) ??
    threadProblem('Email', address) ??
    subjectProblem(address.subject),
  canonicalChat: canonicalAddress,
  withFiles: emailWithFiles,
  warnings: (text) => alterationsIn(text, ALTERATIONS),
  replies: { go: 'anywhere', parentOf: emailParent },
  hasHeaders: true,
  chatRates: () => [],
  // Limits belong to the server. This keeps a backlog from opening all its connections at once.
  botGapMs: SECOND / 10,
};

export const emailRoster = {
  list: 'email.accounts',
  secret: 'url',
  keyFrom: 'from',
  addressing: ['bcc', 'replyTo'],
  credentials: ({ z, text, list, token, url, httpUrl }: FieldKinds) =>
    z.object({
      url: text
        .refine(
          (value) => !/^smtps?:\/\/[^/?#]*[/#][^?]*@/i.test(value),
          'has a "/" or "#" in its password. Write them as %2F and %23.',
        )
        .pipe(url('smtp')),
      from: text.includes('@', 'must hold an address, as in "News <news@example.com>".'),
      replyTo: text
        .refine(
          (value) => mailbox().test(/^[^<>@,;:"\p{Cc}]*<(.*)>$/u.exec(value)?.[1] ?? value),
          'must be one address, as in "Support <help@example.com>".',
        )
        .optional(),
      bcc: list
        .refine(
          (addresses) => addresses.every((address) => mailbox().test(address)),
          'must be bare addresses with commas between them, as in "archive@example.com, crm@example.com".',
        )
        .optional(),
      heloName: text
        .regex(HELO_NAME, 'must be a host name alone, as in "mail.example.com", with no scheme, port or path.')
        .optional(),
      oauth: z
        .object({
          user: text,
          clientId: token,
          clientSecret: token,
          refreshToken: token,
          tokenUrl: httpUrl,
          scope: text,
          tenant: token,
        })
        .partial()
        .optional(),
    }),
} as const;

import type { FieldKinds } from '../config/field-kinds.ts';
import { LIMITS, SECOND } from '../limits.ts';
import { misfit, threadProblem } from './address.ts';
import { type Alteration, alterationsIn } from './alterations.ts';
import type { PlatformFacts } from './platform.ts';

// Narrower than RFC 5322: quotes, comments, groups, and the % and ! of source routes can each name another recipient.
const LOCAL_WORD = "[\\p{L}\\p{M}\\p{N}#$&'*+/=?^_`{|}~-]+";
const DOMAIN_LABEL = '[\\p{L}\\p{M}\\p{N}-]+';
const MAILBOX = new RegExp(`^${LOCAL_WORD}(?:\\.${LOCAL_WORD})*@${DOMAIN_LABEL}(?:\\.${DOMAIN_LABEL})*$`, 'u');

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

export const email: PlatformFacts = {
  label: 'Email',
  look: { layout: 'letter', colour: '#64748b', icon: 'M3.5 6h17v12h-17zM4 7l8 6 8-6' },
  // Any draft fits, so an email is never split.
  maxLength: LIMITS.textBytes,
  lengthOf: (text) => text.length,
  addressProblem: (address) =>
    misfit(
      address.chatId,
      MAILBOX,
      'one email address',
      'Give a bare address such as ops@example.com, with no name or brackets, and one draft for each recipient.',
    ) ??
    threadProblem('Email', address) ??
    subjectProblem(address.subject),
  // Only ASCII, whose case mail servers ignore.
  canonicalChat: (chatId) => chatId.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  warnings: (text) => alterationsIn(text, ALTERATIONS),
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
          (value) => MAILBOX.test(/^[^<>@,;:"\p{Cc}]*<(.*)>$/u.exec(value)?.[1] ?? value),
          'must be one address, as in "Support <help@example.com>".',
        )
        .optional(),
      bcc: list
        .refine(
          (addresses) => addresses.every((address) => MAILBOX.test(address)),
          'must be bare addresses with commas between them, as in "archive@example.com, crm@example.com".',
        )
        .optional(),
      heloName: token.optional(),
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

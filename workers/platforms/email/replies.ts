// What a mail server's replies mean for a post.
import { withCertificateFix } from '../../../shared/certificate.ts';
import type { Receipt } from '../../../shared/model/item.ts';
import type { Post } from '../../../shared/model/post.ts';
import { canonicalAddress, SES_ID } from '../../../shared/platforms/email.ts';
import { badToken, type Failure, refusal, unreadable } from '../failure.ts';
import type { Login } from './login.ts';
import { TokenError } from './oauth.ts';
import { quotable } from './quotable.ts';

const LABEL = 'the mail server';
const AUTHENTICATION_REQUIRED = 530;
const TOO_LARGE_FIX = 'Shorten the message, or attach less.';

/** The fields that nodemailer puts on its errors. */
interface SmtpError {
  code?: string;
  originalCode?: string;
  command?: string;
  response?: string;
  responseCode?: number;
  message?: string;
  recipient?: string;
}

/** What nodemailer writes on an envelope as the server answers each recipient. */
export interface RecipientReplies {
  accepted?: string[];
  rejectedErrors?: SmtpError[];
}

export interface Acceptance extends RecipientReplies {
  response?: string;
  /** The Message-ID that Amazon SES or Microsoft 365 gave the message. */
  serverMessageId?: string;
}

/** The reply on one line, safe to show. Each line of a long reply repeats its codes. */
function wordsOf({ response = '' }: SmtpError, login: Login, post?: Post): string {
  const reply = response.replace(/\n\d{3}[ -](?:\d\.\d+\.\d+ )?/g, ' ').replace(/^(\d{3})-/, '$1 ');
  return quotable(reply, [...login.secrets(), post?.subject ?? '', post?.text ?? '']);
}

export function receiptOf(accepted: Acceptance, ownMessageId: string, login: Login): Receipt {
  const { response = '', serverMessageId, rejectedErrors = [] } = accepted;
  // The library recognises SES by its host name. Behind another name, only the left half of its id is known.
  const queuedAs = /^250 Ok (\S+)\s*$/.exec(response)?.[1] ?? '';
  const sesId = SES_ID.test(queuedAs) ? queuedAs : undefined;
  const refused = rejectedErrors.map((error) => ({ address: error.recipient ?? '', cause: wordsOf(error, login) }));
  return { messageId: serverMessageId ?? sesId ?? ownMessageId, ...(refused.length > 0 && { refused }) };
}

/**
 * A mail goes out once, so it is withheld from all while a recipient is only deferred, as by greylisting: a later
 * attempt can reach everyone. It is also withheld if only the account's own bcc would get it.
 */
export function reasonToWithhold({ accepted = [], rejectedErrors = [] }: RecipientReplies, accountBcc: string[]) {
  const own = accountBcc.map(canonicalAddress);
  const hasReader = accepted.some((address) => !own.includes(canonicalAddress(address)));
  const deferred = rejectedErrors.find(({ responseCode = 0 }) => responseCode < 500);
  const reason = deferred ?? (hasReader ? undefined : rejectedErrors[0]);
  // The library overwrites the code of an error that a stream throws, so the reply travels as its cause.
  return reason && new Withheld(LABEL, { cause: reason });
}

class Withheld extends Error {}

function fixFor({ command, response = '', responseCode }: SmtpError): string {
  if (/not verified/i.test(response)) return 'Verify that address or its domain with the mail provider, then retry.';
  if (command === 'MAIL FROM') return 'Check that the account may send as `from`.';
  if (command === 'RCPT TO') return "Check the recipient's address.";
  return responseCode === 552 ? TOO_LARGE_FIX : 'Correct that, then retry.';
}

/** For a reply to the login, the envelope or the message. Any other says nothing of this message. */
function definiteFailure(error: SmtpError, words: string, login: Login): Failure | undefined {
  const { code, responseCode = 0 } = error;
  if (code !== 'EAUTH' && code !== 'EENVELOPE' && code !== 'EMESSAGE') return undefined;
  // The library itself compares the size with the limit that the server announced.
  const limit = /^Message size larger than allowed (\d+)/.exec(error.message ?? '')?.[1];
  if (limit) return refusal('The mail server', `its limit is ${limit} bytes, with files in base64`, TOO_LARGE_FIX);
  const replyClass = Math.floor(responseCode / 100);
  if (replyClass === 4) return { kind: 'not_sent', cause: `${LABEL} asked to try later (${words})` };
  if (code === 'EAUTH' || responseCode === AUTHENTICATION_REQUIRED) {
    return badToken('The mail server', words || 'no status', login.fix);
  }
  return replyClass === 5 ? refusal('The mail server', words, fixFor(error)) : undefined;
}

function causeBeforeBody({ code = 'no answer', originalCode = code, command }: SmtpError, words: string): string {
  if (code === 'ETLS') return `${LABEL} offered no usable TLS, which is required. Use its STARTTLS port, or smtps://.`;
  if (words && (command === 'EHLO' || command === 'HELO')) {
    return `${LABEL} refused the greeting (${words}). Set the account's heloName to a domain that it accepts.`;
  }
  return `could not hand the message to ${LABEL} (${words || withCertificateFix(originalCode)})`;
}

/** A mail server delivers nothing until it has the whole body, so a failure before `handedOver` is proven not sent. */
export function smtpFailure(thrown: unknown, login: Login, post?: Post, handedOver = false): Failure {
  if (thrown instanceof TokenError) return thrown.failure;
  const error = (thrown instanceof Withheld ? thrown.cause : thrown) as SmtpError;
  // A reply to the envelope cannot quote the draft, which the server has not seen.
  const reply = wordsOf(error, login, error.code === 'EENVELOPE' ? undefined : post);
  const words = error.recipient ? `${reply}, for ${error.recipient}` : reply;
  const definite = definiteFailure(error, words, login);
  if (definite) return definite;
  if (handedOver) return unreadable(LABEL, error.responseCode ? words : error.code);
  return { kind: 'not_sent', cause: causeBeforeBody(error, words) };
}

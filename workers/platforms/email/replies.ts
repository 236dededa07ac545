// What a mail server's replies mean for a post.
import type { Post } from '../../../shared/model/post.ts';
import { badToken, type Failure, refusal, unreadable } from '../failure.ts';
import type { Login } from './login.ts';
import { TokenError } from './oauth.ts';
import { quotable } from './quotable.ts';

const LABEL = 'the mail server';
const AUTHENTICATION_REQUIRED = 530;

/** The fields that nodemailer puts on its errors. */
interface SmtpError {
  code?: string;
  originalCode?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

/** Amazon SES replaces the Message-ID, and accepts a message with `250 Ok <the id that it gave it>`. */
export function replacedMessageId(reply = ''): string | undefined {
  return /^250 Ok ([\da-f]{8,}(?:-[\da-f]+){4,8})\s*$/.exec(reply)?.[1];
}

function fixFor({ command, response = '', responseCode }: SmtpError): string {
  if (/not verified/i.test(response)) return 'Verify that address or its domain with the mail provider, then retry.';
  if (command === 'MAIL FROM') return 'Check that the account may send as `from`.';
  if (command === 'RCPT TO') return "Check the recipient's address.";
  return responseCode === 552 ? 'Shorten the message.' : 'Correct that, then retry.';
}

/** For a reply to the login, the envelope or the message. Any other says nothing of this message. */
function definiteFailure(error: SmtpError, words: string, login: Login): Failure | undefined {
  const { code, responseCode = 0 } = error;
  if (code !== 'EAUTH' && code !== 'EENVELOPE' && code !== 'EMESSAGE') return undefined;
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
  return `could not hand the message to ${LABEL} (${words || originalCode})`;
}

/**
 * `handedOver` is the post, once its body has begun to leave. A mail server delivers nothing until it has the whole
 * body, so any failure before then is proven not sent.
 */
export function smtpFailure(thrown: unknown, login: Login, handedOver?: Post): Failure {
  if (thrown instanceof TokenError) return thrown.failure;
  const error = thrown as SmtpError;
  // Each line of a long reply repeats its codes.
  const reply = (error.response ?? '').replace(/\n\d{3}[ -](?:\d\.\d+\.\d+ )?/g, ' ').replace(/^(\d{3})-/, '$1 ');
  const words = quotable(reply, [...login.secrets(), handedOver?.subject ?? '', handedOver?.text ?? '']);
  const definite = definiteFailure(error, words, login);
  if (definite) return definite;
  if (handedOver) return unreadable(LABEL, error.responseCode ? words : error.code);
  return { kind: 'not_sent', cause: causeBeforeBody(error, words) };
}

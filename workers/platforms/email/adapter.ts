import { Readable } from 'node:stream';
import parseAddresses from 'nodemailer/lib/addressparser';
import MailComposer from 'nodemailer/lib/mail-composer';
import type { Credentials } from '../../../shared/config/config.ts';
import { email } from '../../../shared/platforms/email.ts';
import type { Adapter, Post } from '../adapter.ts';
import { badToken, type Failure, refusal, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { smtpSessions } from './smtp-sessions.ts';

const LABEL = 'the mail server';
const AUTHENTICATION_REQUIRED = 530;

interface SmtpError {
  code?: string;
  originalCode?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

/** The server's answer to the login, the envelope or the message. Only its codes are kept: it may quote the text. */
function verdictIn({ code, command, response = '', responseCode }: SmtpError): Failure | undefined {
  const status = /^\d{3}(?: \d\.\d{1,3}\.\d{1,3}\b)?/.exec(response)?.[0] ?? 'no status';
  const answered = code === 'EAUTH' || code === 'EENVELOPE' || code === 'EMESSAGE';
  if (answered && status.startsWith('4')) return { kind: 'not_sent', cause: `${LABEL} asked to try later (${status})` };
  if (code === 'EAUTH' || (answered && responseCode === AUTHENTICATION_REQUIRED)) {
    return badToken('The mail server', status, "Check the user and password in the account's url.");
  }
  if (!answered || !status.startsWith('5')) return undefined;
  if (command === 'MAIL FROM') return refusal('The mail server', status, 'Check that the account may send as `from`.');
  if (command === 'RCPT TO') return refusal('The mail server', status, "Check the recipient's address.");
  return refusal(
    'The mail server',
    status,
    "Its size limit or content filter stopped the message: see the server's log.",
  );
}

/** A mail server delivers nothing until it has the whole body, so any failure before the body is proven not sent. */
function failureBeforeBody(error: unknown): Failure {
  const { code = 'no answer', originalCode = code } = error as SmtpError;
  const cause =
    code === 'ETLS'
      ? `${LABEL} offered no usable TLS, which is required. Use its STARTTLS port, or smtps://.`
      : `could not hand the message to ${LABEL} (${originalCode})`;
  return verdictIn(error as SmtpError) ?? { kind: 'not_sent', cause };
}

/** The Message-ID is the same on every attempt, so a recipient's software can tell a second copy for what it is. */
async function compose(from: string, { itemId, revision, part, chatId, subject, text }: Post) {
  const message = new MailComposer({ from, to: { name: '', address: chatId }, subject, text }).compile();
  const envelope = message.getEnvelope();
  const messageId = `<${itemId}.${revision}.${part}@${String(envelope.from).split('@').at(-1)}>`;
  message.setHeader('Message-ID', messageId);
  return { envelope, messageId, bytes: await message.build() };
}

function isOneAddress(from: string): boolean {
  const [first, second] = parseAddresses(from);
  return !second && !email.addressProblem({ chatId: first?.address ?? '' });
}

/** The library would send such mail from the null address, as if it were a bounce. */
function withoutSender(): Adapter {
  const cause = "The email account's `from` must be one address, such as News <news@example.com>.";
  return {
    send: async () => ({ kind: 'not_sent', badToken: true, cause }),
    identify: () => Promise.reject(new Error(cause)),
    close() {},
  };
}

export function openEmail({ url, from }: Credentials['email']): Adapter {
  if (!isOneAddress(from)) return withoutSender();
  const sessions = smtpSessions(new URL(url));
  return guarded('The mail server', failureBeforeBody, {
    async send(post, signal) {
      // The library would turn a comma into a second recipient, and alter a subject that spans lines.
      const problem = email.addressProblem(post);
      if (problem) return { kind: 'refused', cause: problem };

      const { envelope, messageId, bytes } = await compose(from, post);
      let bodyStarted = false;
      // The library reads this only after the server has asked for the body.
      const body = new Readable({
        read() {
          bodyStarted = true;
          this.push(bytes);
          this.push(null);
        },
      });
      try {
        await sessions.use(signal, (connection, done) => connection.send(envelope, body, done));
        return { kind: 'sent', receipt: { messageId } };
      } catch (error) {
        if (!bodyStarted) throw error;
        return verdictIn(error as SmtpError) ?? unreadable(LABEL, (error as SmtpError).code);
      }
    },

    async identify(signal) {
      await sessions.use(signal, (connection, done) => connection.reset(done));
      return { handle: from };
    },
    close: sessions.close,
  });
}

import { createHash, randomBytes, randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { simpleParser } from 'mailparser';
import { SMTPServer, type SMTPServerSession } from 'smtp-server';
import { delayOf, openJournal } from './journal.ts';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';
import type { Fault, SeenFile, StandIn, StandInOptions } from './stand-in.ts';

/** Rates belong to each mail server, so this one has none unless a fault says so. */
export interface SmtpOptions extends StandInOptions {
  /** Demanded of every client, and included in `url`. */
  login?: { user: string; pass: string };
  /** Refused at RCPT, before the body is sent. */
  unknownRecipients?: readonly string[];
  /** Answered with 450 at RCPT for as long as they are in the set, as greylisting does. */
  deferredRecipients?: ReadonlySet<string>;
  /** The SIZE that it announces, and refuses a larger message for. */
  maxBytes?: number;
  /** Takes these access tokens for this user and no password. Only Google sends a challenge before it refuses one. */
  oauth?: { provider: 'google' | 'microsoft'; user: string; accessTokens: ReadonlySet<string> };
  /** As Google's relay does, hangs up on a client that greets it with any other name. */
  heloNames?: readonly string[];
  /** As Amazon SES does, replaces the Message-ID, and refuses after the body an address that is not listed. */
  ses?: { verified: readonly string[] };
}

type Answer = (error?: Error | null, reply?: string) => void;

/** smtp-server has no hook for the greeting, so the stand-in wraps this method of its connections. */
interface Connection {
  session: SMTPServerSession;
  handler_EHLO(command: Buffer, done: () => void): void;
  send(code: number, lines: string[]): void;
}

function refuseOtherGreetings(connection: Connection, names: readonly string[]): void {
  const greet = connection.handler_EHLO.bind(connection);
  connection.handler_EHLO = (command, done) => {
    if (names.includes(command.toString().slice('EHLO '.length))) return greet(command, done);
    connection.send(421, ['4.7.0 Try again later, closing connection.', '4.7.0 (EHLO)']);
    done();
  };
}

function smtpError(responseCode: number, message: string): Error {
  return Object.assign(new Error(message), { responseCode });
}

/** Every fault strikes after the body, where the client cannot tell what became of it. */
function misbehave(fault: Exclude<Fault, { kind: 'delay' }>, answer: Answer, socket: Socket | undefined): void {
  switch (fault.kind) {
    case 'rate-limit':
      answer(smtpError(451, '4.7.0 Try again later'));
      break;
    case 'bad-token':
      answer(smtpError(530, '5.7.0 Authentication required'));
      break;
    // The name is a reply code, and may go on with the reply's text.
    case 'error':
      answer(smtpError(Number(fault.name?.slice(0, 3) ?? 550), fault.name?.slice(4) || 'Message refused'));
      break;
    case 'reset':
      socket?.resetAndDestroy();
      break;
    // An SMTP error code is a definite answer, so the match for an HTTP 5xx is a server that dies.
    case 'server-error':
      socket?.end();
      break;
    case 'cut-body':
      socket?.end('25');
      break;
    case 'html':
    case 'redirect':
      socket?.end('<html>Sign in</html>\r\n');
      break;
    case 'silence':
      break;
  }
}

export async function startSmtp(options: SmtpOptions = {}): Promise<StandIn> {
  const { login, unknownRecipients = [], deferredRecipients, maxBytes, oauth, heloNames, ses } = options;
  const journal = openJournal();
  const sockets = new Map<number | undefined, Socket>();

  async function receive(raw: Buffer, { envelope, remotePort }: SMTPServerSession, answer: Answer): Promise<void> {
    const mail = await simpleParser(raw, { skipTextToHtml: true, skipTextLinks: true, skipImageLinks: true });
    const { html, attachments, inReplyTo, references } = mail;
    const recipients = envelope.rcptTo.map(({ address }) => address);
    // SMTP ends every body with a line break.
    const text = (mail.text ?? '').replace(/\n$/, '');
    const message = {
      raw: raw.toString(),
      recipients,
      subject: mail.subject,
      text,
      html,
      attachments,
      inReplyTo,
      references,
    };
    const token = envelope.mailFrom ? envelope.mailFrom.address : '';
    const request = {
      method: 'DATA',
      posting: true,
      token,
      chatId: recipients.join(),
      body: message,
      time: Date.now(),
    };
    const unverified = ses ? [token, ...recipients].filter((address) => !ses.verified.includes(address)) : [];
    if (unverified.length > 0) {
      const identities = `The following identities failed the check in region US-EAST-1: ${unverified.join(', ')}`;
      return answer(smtpError(554, `Message rejected: Email address is not verified. ${identities}`));
    }
    const sesId = ses && `${randomBytes(8).toString('hex')}-${randomUUID()}-000000`;
    const messageId = sesId ? `<${sesId}@email.amazonses.com>` : (mail.messageId ?? '');
    const seen = attachments.map(({ filename: name = '', content, related }): SeenFile => {
      const sha256 = createHash('sha256').update(content).digest('hex');
      return { name, bytes: content.length, sha256, shownAs: related ? 'image' : 'file' };
    });
    const files = seen.length > 0 ? seen : undefined;
    const store = () => journal.store(request, { subject: mail.subject, text, files, messageId, message });

    const fault = journal.admit(request);
    const stored = !fault || ('stored' in fault && fault.stored);
    if (stored) store();
    if (options.latencyMs) await sleep(options.latencyMs);
    if (fault?.kind === 'delay') {
      await delayOf(fault);
      if (!stored) store();
    } else if (fault) return misbehave(fault, answer, sockets.get(remotePort));
    answer(null, sesId && `Ok ${sesId}`);
  }

  const smtp: SMTPServer = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    size: maxBytes,
    allowInsecureAuth: true,
    authOptional: !login && !oauth,
    authMethods: oauth ? ['LOGIN', 'XOAUTH2'] : ['PLAIN', 'LOGIN'],
    onConnect(session, answer) {
      const connection = [...(smtp.connections as Set<Connection>)].find((each) => each.session === session);
      if (connection && heloNames) refuseOtherGreetings(connection, heloNames);
      answer();
    },
    onAuth({ username, password, accessToken }, _session, answer) {
      if (oauth) {
        if (!accessToken)
          answer(smtpError(535, '5.7.139 Authentication unsuccessful, basic authentication is disabled.'));
        else if (username === oauth.user && oauth.accessTokens.has(accessToken)) answer(null, { user: username });
        else if (oauth.provider === 'google') answer(null, { data: { status: '401', schemes: 'bearer' } });
        else answer(smtpError(535, '5.7.3 Authentication unsuccessful'));
      } else if (!login || (username === login.user && password === login.pass)) answer(null, { user: username });
      else answer(smtpError(535, '5.7.8 Bad credentials'));
    },
    onRcptTo({ address }, _session, answer) {
      if (deferredRecipients?.has(address)) return answer(smtpError(450, '4.2.0 Greylisted'));
      answer(unknownRecipients.includes(address) ? smtpError(550, '5.1.1 No such user') : null);
    },
    onData(stream, session, answer) {
      buffer(stream)
        .then((raw) =>
          stream.sizeExceeded ? answer(smtpError(552, '5.3.4 Message too big')) : receive(raw, session, answer),
        )
        .catch(answer);
    },
  });
  // Clients that hang up are the point of half the faults.
  smtp.on('error', () => {});
  smtp.server.on('connection', (socket) => {
    const { remotePort } = socket;
    sockets.set(remotePort, socket);
    socket.once('close', () => sockets.delete(remotePort));
  });

  const { port, ...listening } = await listenOnLoopback(smtp.server);
  const account = login ? `${encodeURIComponent(login.user)}:${encodeURIComponent(login.pass)}@` : '';
  return { ...journal.observed, ...listening, url: `smtp://${account}${LOOPBACK}:${port}` };
}

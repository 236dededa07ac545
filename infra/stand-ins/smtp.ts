import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { simpleParser } from 'mailparser';
import { SMTPServer, type SMTPServerSession } from 'smtp-server';
import { delayOf, openJournal } from './journal.ts';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';
import type { Fault, StandIn, StandInOptions } from './stand-in.ts';

/** Rates belong to each mail server, so this one has none unless a fault says so. */
export interface SmtpOptions extends StandInOptions {
  /** Demanded of every client, and included in `url`. */
  login?: { user: string; pass: string };
  /** Refused at RCPT, before the body is sent. */
  unknownRecipients?: readonly string[];
}

type Answer = (error?: Error | null) => void;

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
    case 'error':
      answer(smtpError(Number(fault.name ?? 550), 'Message refused'));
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
  const { login, unknownRecipients = [] } = options;
  const journal = openJournal();
  const sockets = new Map<number | undefined, Socket>();

  async function receive(raw: Buffer, { envelope, remotePort }: SMTPServerSession, answer: Answer): Promise<void> {
    const mail = await simpleParser(raw, { skipTextToHtml: true, skipTextLinks: true });
    const recipients = envelope.rcptTo.map(({ address }) => address);
    // SMTP ends every body with a line break.
    const text = (mail.text ?? '').replace(/\n$/, '');
    const message = { raw: raw.toString(), recipients, subject: mail.subject, text };
    const token = envelope.mailFrom ? envelope.mailFrom.address : '';
    const request = {
      method: 'DATA',
      posting: true,
      token,
      chatId: recipients.join(),
      body: message,
      time: Date.now(),
    };
    const store = () =>
      journal.store(request, { subject: mail.subject, text, messageId: mail.messageId ?? '', message });

    const fault = journal.admit(request);
    const stored = !fault || ('stored' in fault && fault.stored);
    if (stored) store();
    if (options.latencyMs) await sleep(options.latencyMs);
    if (fault?.kind === 'delay') {
      await delayOf(fault);
      if (!stored) store();
    } else if (fault) return misbehave(fault, answer, sockets.get(remotePort));
    answer();
  }

  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    authOptional: !login,
    onAuth({ username, password }, _session, answer) {
      if (!login || (username === login.user && password === login.pass)) answer(null, { user: username });
      else answer(smtpError(535, '5.7.8 Bad credentials'));
    },
    onRcptTo({ address }, _session, answer) {
      answer(unknownRecipients.includes(address) ? smtpError(550, '5.1.1 No such user') : null);
    },
    onData(stream, session, answer) {
      buffer(stream)
        .then((raw) => receive(raw, session, answer))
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

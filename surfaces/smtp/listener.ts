// An SMTP server that takes each mail as a draft. It answers 250 only once the draft is stored.
import { once } from 'node:events';
import { unwatchFile, watchFile } from 'node:fs';
import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { SMTPServer, type SMTPServerSession } from 'smtp-server';
import type { Outbox } from '../../queues/outbox.ts';
import { ERROR_STATUS, messageOf, OutboxError } from '../../shared/errors.ts';
import { MIB } from '../../shared/file-size.ts';
import { LIMITS, SECOND } from '../../shared/limits.ts';
import { type Running, troubleReporter } from '../../workers/role.ts';
import type { SmtpListen } from '../gateway/roles.ts';
import { readAtMost } from '../intake/read-at-most.ts';
import { readCertificate } from './certificate.ts';
import { checkRecipient, type Login, signIn, takeMail } from './session.ts';

/** 25 MiB of files in base64, with room for the text. */
const MAIL_BYTES = 36 * MIB;
const MAX_CLIENTS = 100;
/** Clients start TLS at once on this port, and with STARTTLS on any other. */
const IMPLICIT_TLS_PORT = 465;
/** A reply line may be 512 bytes long. */
const REPLY_LENGTH = 480;

/** The reply codes of one step. The sender keeps the mail and tries again after a 4xx. */
const CODES = {
  auth: { later: 454, never: 535 },
  recipient: { later: 451, never: 550 },
  data: { later: 451, never: 554 },
};

function reply(responseCode: number, text: string): Error {
  return Object.assign(new Error(text.replace(/[^ -~]/gu, '?').slice(0, REPLY_LENGTH)), { responseCode });
}

const loginOf = (session: SMTPServerSession) => session.user as unknown as Login;

export async function startSmtpListener(
  outbox: Outbox,
  log: Logger,
  listen: SmtpListen,
): Promise<Running & { port: number }> {
  const certificate = readCertificate(listen);

  function refusal(step: keyof typeof CODES, error: unknown): Error {
    const { later, never } = CODES[step];
    if (!(error instanceof OutboxError)) {
      log.error({ step, cause: messageOf(error) }, 'SMTP request failed');
      return reply(later, "The outbox hit an error of its own. See the host's log.");
    }
    if (step !== 'auth') log.warn({ step, code: error.code }, 'refused a mail');
    const status = ERROR_STATUS[error.code];
    return reply(status >= 500 || status === 429 ? later : status === 413 ? 552 : never, error.message);
  }

  const server = new SMTPServer({
    ...certificate,
    secure: certificate && listen.port === IMPLICIT_TLS_PORT,
    // Without a certificate the library would offer its own, whose private key is public.
    disabledCommands: certificate ? [] : ['STARTTLS'],
    allowInsecureAuth: !certificate,
    authMethods: ['PLAIN', 'LOGIN'],
    disableReverseLookup: true,
    size: MAIL_BYTES,
    maxClients: MAX_CLIENTS,
    closeTimeout: 2 * SECOND,
    onAuth({ username, password }, _session, answer) {
      const login: Login = { username: username ?? '', key: password ?? '' };
      signIn(outbox, login).then(
        () => answer(null, { user: login }),
        (error) => answer(refusal('auth', error)),
      );
    },
    onRcptTo({ address }, session, answer) {
      // 452 asks the sender to give the other recipients in a further mail.
      if (session.envelope.rcptTo.length >= LIMITS.recipients) return answer(reply(452, 'Too many recipients.'));
      checkRecipient(outbox, loginOf(session), address).then(
        () => answer(),
        (error) => answer(refusal('recipient', error)),
      );
    },
    async onData(stream, session, answer) {
      const envelope = session.envelope.rcptTo.map(({ address }) => address);
      try {
        const raw = await readAtMost(stream, MAIL_BYTES);
        stream.resume();
        if (!raw) throw new OutboxError('TOO_LARGE', `A mail may be at most ${MAIL_BYTES} bytes (36 MiB).`);
        answer(null, `Accepted as ${(await takeMail(outbox, loginOf(session), raw, envelope)).join(' ')}`);
      } catch (error) {
        answer(refusal('data', error));
      }
    },
  });
  server.on('error', troubleReporter(log, 'an SMTP connection failed'));
  await once(server.listen(listen.port, listen.host), 'listening').catch((error) => {
    const cause = `Cannot listen for SMTP on ${listen.host}:${listen.port} (${messageOf(error)})`;
    throw new OutboxError('INVALID_INPUT', `${cause}. Choose another with --smtp-port or --smtp-host.`);
  });

  function renewCertificate(): void {
    try {
      server.updateSecureContext({ ...readCertificate(listen) });
    } catch (error) {
      log.warn({ cause: messageOf(error) }, 'the SMTP listener keeps its earlier certificate');
    }
  }
  const watched = [listen.certFile ?? [], listen.keyFile ?? []].flat();
  for (const file of watched) watchFile(file, renewCertificate);

  const { port } = server.server.address() as AddressInfo;
  log.info(`taking mail on ${listen.host}:${port}`);
  return {
    port,
    stop() {
      for (const file of watched) unwatchFile(file, renewCertificate);
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

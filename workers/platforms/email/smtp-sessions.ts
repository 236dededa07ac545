// nodemailer's transports take no signal, and their pool queues one recipient behind another, so this drives its
// connection class directly.
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { SECOND, WINDOWS } from '../../../shared/limits.ts';
import { isLoopback } from '../../../shared/proxy.ts';
import { NO_TIMEOUT_MS } from '../adapter.ts';
import type { Login } from './login.ts';

const IDLE_MS = 5 * SECOND;

type Done<Result> = (error?: Error | null, result?: Result) => void;
type Exchange<Result> = (connection: SMTPConnection, done: Done<Result>) => void;

/** The URL's query is not read, so nothing in it can turn TLS off. */
export function smtpOptions({ protocol, hostname, port }: URL) {
  // nodemailer would ask the DNS server about `localhost`.
  const host = hostname.replace(/^\[|\]$/g, '').replace(/^localhost$/i, '127.0.0.1');
  const loopback = isLoopback(hostname);
  const secure = protocol === 'smtps:' || port === '465';
  return {
    host,
    port: Number(port) || (secure ? 465 : 587),
    secure,
    requireTLS: !loopback,
    // A local relay's certificate is seldom made out to 127.0.0.1.
    ignoreTLS: loopback,
    connectionTimeout: WINDOWS.platformCallMs,
    socketTimeout: NO_TIMEOUT_MS,
    socketCloseTimeout: 0,
  };
}

/** One step of the conversation. The connection reports some failures only as events. */
function step<Result>(connection: SMTPConnection, signal: AbortSignal, start: (done: Done<Result>) => void) {
  return new Promise<Result | undefined>((resolve, reject) => {
    const done: Done<Result> = (error, result) => {
      signal.removeEventListener('abort', interrupt);
      connection.off('error', done).off('end', interrupt);
      if (error) reject(error);
      else resolve(result);
    };
    // Deferred, because the library reports the server's final reply just after `end`.
    const interrupt = () => queueMicrotask(() => done(new Error('interrupted')));
    signal.addEventListener('abort', interrupt);
    connection.on('error', done).on('end', interrupt);
    if (signal.aborted) interrupt();
    else start(done);
  });
}

export function smtpSessions(url: URL, heloName: string, login: Login) {
  const options = { ...smtpOptions(url), name: heloName };
  const open = new Set<SMTPConnection>();
  const idle = new Map<SMTPConnection, NodeJS.Timeout>();

  function removeFromIdle(connection: SMTPConnection): void {
    clearTimeout(idle.get(connection));
    idle.delete(connection);
  }

  function quitIdle(connection: SMTPConnection): void {
    removeFromIdle(connection);
    connection.quit();
  }

  function create(): SMTPConnection {
    const connection = new SMTPConnection(options);
    open.add(connection);
    // Between steps an error needs no answer: `end` follows it.
    connection.on('error', () => {});
    connection.once('end', () => {
      removeFromIdle(connection);
      open.delete(connection);
    });
    return connection;
  }

  async function greet(connection: SMTPConnection, signal: AbortSignal): Promise<void> {
    await step(connection, signal, (done) => connection.connect(done));
    const { auth } = login;
    if (!auth) return;
    await step(connection, signal, (done) => connection.login({ ...auth }, done)).catch((error) => {
      if (error.responseCode >= 500) login.onRefused?.();
      throw error;
    });
  }

  return {
    /** Runs one exchange on a connection that is logged in and that nothing else is using. */
    async use<Result>(signal: AbortSignal, exchange: Exchange<Result>) {
      const [kept] = idle.keys();
      const connection = kept ?? create();
      removeFromIdle(connection);
      try {
        if (!kept) await greet(connection, signal);
        const result = await step<Result>(connection, signal, (done) => exchange(connection, done));
        if (open.has(connection)) idle.set(connection, setTimeout(quitIdle, IDLE_MS, connection).unref());
        return result;
      } catch (error) {
        connection.close();
        throw error;
      }
    },
    close() {
      for (const connection of open) connection.close();
    },
  };
}

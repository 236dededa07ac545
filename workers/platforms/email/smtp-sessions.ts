// nodemailer's transports take no signal, and their pool queues one recipient behind another, so this drives its
// connection class directly.
import { isIPv4 } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { SECOND, WINDOWS } from '../../../shared/limits.ts';

const IDLE_MS = 5 * SECOND;

type Done = (error?: Error | null) => void;

export interface SmtpSessions {
  /** Runs one exchange on a connection that is logged in and that nothing else is using. */
  use(signal: AbortSignal, exchange: (connection: SMTPConnection, done: Done) => void): Promise<void>;
  close(): void;
}

/** The URL's query is not read, so nothing in it can turn TLS off. */
export function smtpOptions({ protocol, hostname, port }: URL) {
  // nodemailer would ask the DNS server about `localhost`.
  const host = hostname.replace(/^\[|\]$/g, '').replace(/^localhost$/i, '127.0.0.1');
  const loopback = host === '::1' || (isIPv4(host) && host.startsWith('127.'));
  const secure = protocol === 'smtps:' || port === '465';
  return {
    host,
    port: Number(port) || (secure ? 465 : 587),
    secure,
    requireTLS: !loopback,
    // A local relay's certificate is seldom made out to 127.0.0.1.
    ignoreTLS: loopback,
    connectionTimeout: WINDOWS.platformCallMs,
    socketTimeout: WINDOWS.platformCallMs,
    socketCloseTimeout: 0,
  };
}

/** One step of the conversation. The connection reports some failures only as events. */
function step(connection: SMTPConnection, signal: AbortSignal, start: (done: Done) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const done: Done = (error) => {
      signal.removeEventListener('abort', cutShort);
      connection.off('error', done).off('end', cutShort);
      if (error) reject(error);
      else resolve();
    };
    // Deferred, because the library reports the server's last words just after `end`.
    const cutShort = () => queueMicrotask(() => done(new Error('cut short')));
    signal.addEventListener('abort', cutShort);
    connection.on('error', done).on('end', cutShort);
    if (signal.aborted) cutShort();
    else start(done);
  });
}

export function smtpSessions(url: URL): SmtpSessions {
  const options = smtpOptions(url);
  const open = new Set<SMTPConnection>();
  const idle = new Map<SMTPConnection, NodeJS.Timeout>();

  function take(connection: SMTPConnection): void {
    clearTimeout(idle.get(connection));
    idle.delete(connection);
  }

  function retire(connection: SMTPConnection): void {
    take(connection);
    connection.quit();
  }

  function create(): SMTPConnection {
    const connection = new SMTPConnection(options);
    open.add(connection);
    // Between steps an error needs no answer: `end` follows it.
    connection.on('error', () => {});
    connection.once('end', () => {
      take(connection);
      open.delete(connection);
    });
    return connection;
  }

  async function greet(connection: SMTPConnection, signal: AbortSignal): Promise<void> {
    await step(connection, signal, (done) => connection.connect(done));
    if (!url.username) return;
    const login = { user: percentDecode(url.username), pass: percentDecode(url.password) };
    await step(connection, signal, (done) => connection.login(login, done));
  }

  return {
    async use(signal, exchange) {
      const [kept] = idle.keys();
      const connection = kept ?? create();
      take(connection);
      try {
        if (!kept) await greet(connection, signal);
        await step(connection, signal, (done) => exchange(connection, done));
      } catch (error) {
        connection.close();
        throw error;
      }
      if (open.has(connection)) idle.set(connection, setTimeout(retire, IDLE_MS, connection).unref());
    },
    close() {
      for (const connection of open) connection.close();
    },
  };
}

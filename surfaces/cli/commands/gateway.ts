import type { Command } from 'commander';
import { OutboxError } from '../../../shared/errors.ts';
import type { Running } from '../../../workers/role.ts';
import { DEFAULT_PORT } from '../../client/connection.ts';
import { ALL_ROLES, type Listen, type Role, type SmtpListen, TOKENLESS_ROLES } from '../../gateway/roles.ts';
import type { Declare } from '../declare.ts';
import { withOutbox } from '../reach.ts';
import { stopRequested } from '../shutdown.ts';

export const LOOPBACK = '127.0.0.1';

export interface Flags extends Listen {
  roles?: string[];
  smtpPort?: number;
  smtpHost?: string;
  smtpCert?: string;
  smtpKey?: string;
}

export const portNumber =
  (flag: string) =>
  (value: string): number => {
    if (/^\d{1,5}$/.test(value) && Number(value) <= 65_535) return Number(value);
    throw new OutboxError('INVALID_INPUT', `${flag} takes a number from 0 to 65535, got "${value}".`);
  };

export function smtpListenOf({
  smtpPort: port,
  smtpHost: host,
  smtpCert: certFile,
  smtpKey: keyFile,
}: Flags): SmtpListen | undefined {
  if (port !== undefined) return { host: host || LOOPBACK, port, certFile, keyFile };
  if (!host && !certFile && !keyFile) return undefined;
  throw new OutboxError('INVALID_INPUT', '--smtp-host, --smtp-cert and --smtp-key need --smtp-port.');
}

function parseRoles(values: string[]): Role[] {
  return [...new Set(values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean))].map((name) => {
    const role = ALL_ROLES.find((known) => known === name);
    if (role) return role;
    throw new OutboxError('INVALID_INPUT', `Unknown role "${name}". Expected some of: ${ALL_ROLES.join(', ')}.`);
  });
}

/**
 * V8 lets garbage grow to three times the live heap, and takes loading code for a sign that it needs a large nursery.
 * This holds it to under half of the live heap, and keeps the nursery small until the function that it returns is called.
 */
async function keepHeapSmall(): Promise<() => void> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--heap-growing-percent=45');
  setFlagsFromString('--semi-space-growth-factor=1');
  return () => setFlagsFromString('--semi-space-growth-factor=2');
}

async function run(roles: Role[], flags: Flags): Promise<void> {
  const { host, port } = flags;
  const smtp = smtpListenOf(flags);
  if (roles.length === 0) throw new OutboxError('INVALID_INPUT', `--roles needs some of: ${ALL_ROLES.join(', ')}.`);
  // The listener starts last, by when the other roles could have posted, so its flags are checked first.
  if (smtp) (await import('../../smtp/certificate.ts')).readCertificate(smtp);
  const stop = stopRequested();
  const codeIsLoaded = await keepHeapSmall();
  const [{ openLog }, { startGateway }, { upgradeWait }] = await Promise.all([
    import('../../gateway/log.ts'),
    import('../../gateway/gateway.ts'),
    import('../../gateway/upgrade-wait.ts'),
  ]);
  const log = await openLog(process.env);
  const waiting = upgradeWait(log, roles.includes('api') ? { host, port } : undefined, stop);
  await withOutbox(async (outbox) => {
    waiting.end();
    const gateway = await startGateway(outbox, log, roles, { host, port });
    let listener: Running | undefined;
    try {
      if (smtp) listener = await (await import('../../smtp/listener.ts')).startSmtpListener(outbox, log, smtp);
      codeIsLoaded();
      log.info({ roles: roles.join(',') }, 'ready');
      await stop;
      log.info('stopping; finishing the calls in flight');
    } finally {
      await Promise.all([listener?.stop(), gateway.stop()]);
    }
  }, waiting.options).finally(waiting.end);
  log.info('stopped');
  // With Redis down, BullMQ keeps timers that would hold the process open.
  setTimeout(() => process.exit(), 1000).unref();
}

export function listening(command: Command): Command {
  return command
    .option('--port <n>', 'the port of the API and the pane', portNumber('--port'), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', LOOPBACK)
    .option('--smtp-port <n>', 'also take drafts by SMTP; the password is an agent key', portNumber('--smtp-port'))
    .option('--smtp-host <address>', `the address for SMTP, ${LOOPBACK} by default; any other needs TLS`)
    .option('--smtp-cert <file>', "the SMTP listener's certificate chain, as PEM")
    .option('--smtp-key <file>', "that certificate's private key, as PEM");
}

export const bootCommand: Declare = (command) => {
  listening(command)
    .option('--roles <roles...>', `only some of ${ALL_ROLES.join(', ')}`)
    .action((flags: Flags) => run(flags.roles ? parseRoles(flags.roles) : ALL_ROLES, flags));
};

export const gatewayCommands: Declare = (gateway) =>
  bootCommand(gateway.command('start').description('Run every role'));

export const serveCommand: Declare = (command) =>
  listening(command).action((flags: Flags) => run(TOKENLESS_ROLES, flags));

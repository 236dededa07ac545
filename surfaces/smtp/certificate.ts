import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { createSecureContext } from 'node:tls';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { isLoopback } from '../../shared/proxy.ts';
import type { SmtpListen } from '../gateway/roles.ts';

/** The listener's certificate. It may have none only on loopback, since the password is a key. */
export function readCertificate({ host, certFile, keyFile }: SmtpListen): { cert: Buffer; key: Buffer } | undefined {
  if (!certFile && !keyFile && isLoopback(isIPv6(host) ? `[${host}]` : host)) return undefined;
  if (!certFile || !keyFile) {
    const cause = certFile || keyFile ? 'TLS needs a certificate and its key' : `SMTP on ${host} needs TLS`;
    throw new OutboxError('INVALID_INPUT', `${cause}. Give both --smtp-cert and --smtp-key, as PEM files.`);
  }
  try {
    const certificate = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
    createSecureContext(certificate);
    return certificate;
  } catch (error) {
    throw new OutboxError('INVALID_INPUT', `Cannot use --smtp-cert and --smtp-key (${messageOf(error)}).`);
  }
}

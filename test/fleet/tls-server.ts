import { scratchServer } from '../infra/scratch.ts';
import { freePort } from '../support/free-port.ts';
import { selfSigned } from '../support/tls.ts';

/** A server that also speaks TLS at `url`, with the self-signed certificate in the file `cert`. */
export async function tlsServer(binary = undefined) {
  const { cert, key } = selfSigned();
  const port = String(await freePort());
  const args = ['--tls-port', port, '--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no'];
  return { server: await scratchServer(args, binary), url: `rediss://127.0.0.1:${port}`, cert };
}

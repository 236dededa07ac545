import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchServer } from '../infra/scratch.ts';
import { freePort } from '../support/redis-server.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

/** A server that also speaks TLS at `url`, with the self-signed certificate in the file `cert`. */
export async function tlsServer(binary = undefined) {
  const folder = scratchFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  const names = '-subj /CN=ethos-test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `${request} ${names}`.split(' '), { cwd: folder, stdio: 'pipe' });
  const [cert, key, port] = [join(folder, 'cert.pem'), join(folder, 'key.pem'), String(await freePort())];
  const args = ['--tls-port', port, '--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no'];
  return { server: await scratchServer(args, binary), url: `rediss://127.0.0.1:${port}`, cert };
}

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../infra/stand-ins/loopback.ts';
import { scratchFolder } from './scratch-folder.ts';

/** The paths of a self-signed certificate for 127.0.0.1, and of its key. */
export function selfSigned() {
  const folder = scratchFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  const names = '-subj /CN=ethos-test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `${request} ${names}`.split(' '), { cwd: folder, stdio: 'pipe' });
  return { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') };
}

/** Serves each http:// or smtp:// URL over TLS too, under one self-signed certificate. */
export async function withTls(...urls) {
  const { cert, key } = selfSigned();
  const secured = urls.map(async (url) => {
    const { port, close } = await listenOnLoopback(
      createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (socket) =>
        pipeline(socket, connect(Number(new URL(url).port), '127.0.0.1'), socket, () => {}),
      ),
    );
    onTestFinished(close);
    return url.replace('://', 's://').replace(/:\d+(?=\/|$)/, `:${port}`);
  });
  return { trust: { NODE_EXTRA_CA_CERTS: cert }, urls: await Promise.all(secured) };
}

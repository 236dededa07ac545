// A browser attaches a cookie by itself, so a request that rests on one must come from the pane's own site.
// A Bearer key is attached on purpose, and is never checked here.
import { isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import { OutboxError } from '../../shared/errors.ts';

/** Names that nobody else's DNS can point at this server. */
function isDirect({ hostname }: URL): boolean {
  return hostname === 'localhost' || isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
}

function addressOf(host: unknown): URL | null {
  return typeof host === 'string' ? URL.parse(`http://${host.split(',')[0]}`) : null;
}

export function requireSameOrigin({ headers, method }: FastifyRequest, webUrl: string | undefined): void {
  const published = webUrl ? new URL(webUrl) : undefined;
  const host = addressOf(headers.host);
  // A load balancer may put its upstream's name in Host.
  const names = [host, addressOf(headers['x-forwarded-host'])].map((address) => address?.hostname);
  if (!(host && isDirect(host)) && !(published && names.includes(published.hostname))) {
    throw new OutboxError(
      'FORBIDDEN',
      'The pane does not answer under this host name. Set web.url in config.yaml to the address that people open, and have any proxy pass it on in Host or X-Forwarded-Host.',
    );
  }
  if (method === 'GET' || method === 'HEAD') return;

  const origin = URL.parse(headers.origin ?? '');
  if (origin && (origin.origin === published?.origin || (isDirect(origin) && origin.host === host?.host))) return;
  throw new OutboxError(
    'FORBIDDEN',
    'This request did not come from the pane, so nothing was changed. If it did, set web.url in config.yaml to the address in the browser. A script sends "Authorization: Bearer <key>" instead of a cookie.',
  );
}

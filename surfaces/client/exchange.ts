// One request and its reply. It is node:http and not fetch, which is slower to load and to call, and cannot tell
// whether a request ever left this machine. Redirects are not followed, so the key goes to one address only.

import { Agent, type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { Readable } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { readFileHeaders } from '../../shared/api/file-headers.ts';
import { messageOf } from '../../shared/errors.ts';
import { proxyFor } from '../../shared/proxy.ts';
import { notQueued } from './failures.ts';

const CONNECT_MS = 1500;
/** Under the 5 s after which many servers and proxies close an idle connection. */
const IDLE_MS = 4000;
const SLICE_BYTES = 64 * 1024;

export interface Outgoing {
  method: string;
  path: string;
  headers: OutgoingHttpHeaders;
  body: string | Uint8Array | AsyncIterable<Uint8Array> | undefined;
  timeoutMs: number;
  /** An idle connection may be closing just as it is used, so only a request that can be repeated takes one. */
  repeatable: boolean;
  signal: AbortSignal | undefined;
}

export type Exchanged =
  | { kind: 'reply'; status: number; text: string }
  /** A download, whose bytes are still to be read. */
  | { kind: 'file'; status: 200; file: object; content: IncomingMessage }
  /** No connection was made, so the request cannot have arrived. */
  | { kind: 'unsent'; cause: string }
  | { kind: 'lost'; cause: string };

export type Exchange = (outgoing: Outgoing) => Promise<Exchanged>;

function proxyOf(base: URL) {
  try {
    return proxyFor(base, process.env);
  } catch (error) {
    throw notQueued(messageOf(error));
  }
}

function* slicesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) yield bytes.subarray(at, at + SLICE_BYTES);
}

export async function exchangeWith(base: URL): Promise<Exchange> {
  const secure = base.protocol === 'https:';
  const Pool = secure ? (await import('node:https')).Agent : Agent;
  const kept = new Pool({ keepAlive: true, timeout: IDLE_MS });
  const fresh = new Pool();
  const proxy = proxyOf(base);
  if (proxy) {
    const { tunnelAgent } = await import('./tunnel.ts');
    for (const agent of [kept, fresh]) tunnelAgent(agent, proxy, base);
  }
  const { protocol, hostname, port } = urlToHttpOptions(base);

  return ({ method, path, headers, body, timeoutMs, repeatable, signal }) =>
    new Promise((resolve, reject) => {
      let connected = false;
      const agent = repeatable ? kept : fresh;
      const outgoing = request({ protocol, hostname, port, method, path, headers, agent, signal });
      const timers = [setTimeout(() => fail(`no reply within ${timeoutMs / 1000} s`), timeoutMs)];

      function end(result: Exchanged): void {
        for (const timer of timers) clearTimeout(timer);
        resolve(result);
      }
      function fail(cause: string): void {
        outgoing.destroy();
        end({ kind: connected ? 'lost' : 'unsent', cause });
      }
      const onError = (error: NodeJS.ErrnoException) => fail(error.code ?? messageOf(error));

      outgoing.on('error', onError).on('socket', (socket) => {
        // A tunnel is open by the time the request gets it, and only TLS is still to come.
        connected = outgoing.reusedSocket || (!!proxy && !secure);
        if (connected) return;
        socket.once(secure ? 'secureConnect' : 'connect', () => {
          connected = true;
        });
        // A busy process runs its timers before it hears of the connection.
        const giveUp = () => socket.connecting && fail(`no connection within ${CONNECT_MS / 1000} s`);
        timers.push(setTimeout(() => setImmediate(giveUp), CONNECT_MS));
      });
      outgoing.on('response', (reply) => {
        const file = readFileHeaders(reply.headers);
        if (file && reply.statusCode === 200) {
          reply.setTimeout(timeoutMs, () => reply.destroy(new Error('the download stalled')));
          return end({ kind: 'file', status: 200, file, content: reply });
        }
        let text = '';
        reply.setEncoding('utf8').on('error', onError);
        reply.on('data', (chunk) => {
          text += chunk;
        });
        reply.on('end', () => {
          end({ kind: 'reply', status: reply.statusCode ?? 0, text });
          // An upload that was refused part of the way.
          if (!outgoing.writableEnded) outgoing.destroy();
        });
      });
      if (typeof body !== 'object') return void outgoing.end(body);

      // The time limit of an upload counts from the last bytes that left.
      const source = Readable.from(body instanceof Uint8Array ? slicesOf(body) : body);
      source.on('data', () => timers[0]?.refresh());
      source.on('error', (error) => {
        reject(error);
        fail('the file could not be read');
      });
      source.pipe(outgoing.on('close', () => source.destroy()));
    });
}

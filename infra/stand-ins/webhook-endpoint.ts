import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { OutboxEvent } from '../../shared/model/event.ts';
import { LOOPBACK, listenOnLoopback } from './loopback.ts';

/** Receives outcomes, and refuses any whose signature is wrong. `answerWith` gives another status, or none at all. */
export async function startWebhookEndpoint(secret: string) {
  const tried: { path: string | undefined; id: string; authorization: string | undefined }[] = [];
  const accepted: OutboxEvent[] = [];
  let statusFor = (): number | 'silence' => 204;

  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    tried.push({
      path: request.url,
      id: String(request.headers['webhook-id']),
      authorization: request.headers.authorization,
    });
    const status = statusFor();
    if (status === 'silence') return;
    try {
      const event = new Webhook(secret).verify(body, request.headers as Record<string, string>) as OutboxEvent;
      if (status < 300) accepted.push(event);
      response.writeHead(status, { location: '/elsewhere' }).end();
    } catch {
      response.writeHead(401).end();
    }
  });
  const { port, close } = await listenOnLoopback(server);
  const answerWith = (choose: typeof statusFor) => {
    statusFor = choose;
  };
  return { url: `http://${LOOPBACK}:${port}/hook`, tried, accepted, answerWith, close };
}

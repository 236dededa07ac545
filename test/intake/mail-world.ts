import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { startSmtpListener } from '../../surfaces/smtp/listener.ts';
import { bot, startWorld } from '../support/world.ts';

/** A world whose writer may mail example.com through a stand-in, and a listener that takes its drafts. */
export async function startMailWorld(options = {}, listen = {}) {
  const relay = await startSmtp();
  onTestFinished(() => relay.close());
  const allowed = ['a', 'b', 'c', 'd'].map((name) => `email:${name}@example.com`);
  const world = await startWorld({
    roles: ['publisher'],
    settings: bot('email.accounts.0', 'mail', 'writer', { url: relay.url, from: 'news@example.com' }),
    files: { 'messaging.json': JSON.stringify({ writer: allowed }) },
    ...options,
  });
  const log = pino({}, { write: (line) => world.logs.push(line) });
  const { port, stop } = await startSmtpListener(world.outbox, log, { host: '127.0.0.1', port: 0, ...listen });
  onTestFinished(stop);
  return { world, relay, port, key: await world.key('agent', 'writer') };
}

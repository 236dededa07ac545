import { hostname } from 'node:os';
import { createLoginCode } from '../../queues/access/sessions.ts';
import { readHosts } from '../../queues/fleet/hosts.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { readErrorBody } from '../../shared/api/error-body.ts';
import { OutboxError } from '../../shared/errors.ts';
import { bareKey, baseUrl } from '../client/connection.ts';
import { exchangeWith } from '../client/exchange.ts';
import { fieldsOf } from '../client/reply.ts';
import { LOGIN_CODES_PATH, LOGIN_PATH, type LoginCode } from '../web/server-paths.ts';
import { operator } from './reach.ts';

const ANSWER_MS = 10_000;

export function loginLink({ code, webUrl }: LoginCode, otherwise: string): string {
  return new URL(`${LOGIN_PATH}#${code}`, webUrl ?? otherwise).href;
}

export async function operatorCode({ store, config }: Outbox): Promise<LoginCode> {
  const principal = operator();
  const code = await createLoginCode(store, { operator: principal });
  return { code, name: principal.name, webUrl: config.current().webUrl };
}

export async function gatewayOnThisMachine({ store }: Outbox): Promise<string | undefined> {
  const hosts = await readHosts(store, await store.now());
  return hosts.findLast(({ id, live, url }) => live && url && id.startsWith(`${hostname()}-`))?.url;
}

export async function keyCode(url: string, key: string): Promise<LoginCode> {
  const base = baseUrl(url);
  const exchange = await exchangeWith(base);
  const reply = await exchange({
    method: 'POST',
    path: new URL(`.${LOGIN_CODES_PATH}`, base).pathname,
    headers: { authorization: `Bearer ${bareKey(key)}` },
    body: undefined,
    timeoutMs: ANSWER_MS,
    repeatable: false,
    signal: undefined,
  });
  if (reply.kind === 'reply') {
    const answer: Partial<LoginCode> = fieldsOf(reply.text, JSON.parse);
    const refusal = readErrorBody(reply.status, answer);
    if (refusal) throw refusal;
    if (answer.name && answer.code) return answer as LoginCode;
  }
  const cause = 'cause' in reply ? reply.cause : `HTTP ${reply.status}`;
  const fix = 'Check the address, and that a gateway runs.';
  throw new OutboxError('UNAVAILABLE', `No outbox answers at ETHOS_URL (${cause}). ${fix}`);
}

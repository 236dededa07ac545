import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_PREFIX, type Operation, ROUTES } from '../../shared/api/routes.ts';
import type { Input, OutboxApi } from '../../shared/api/schemas.ts';
import { certificateFix } from '../../shared/certificate.ts';
import { ERROR_STATUS, gatewayNotActive, OutboxError } from '../../shared/errors.ts';
import { checkFileSize } from '../../shared/file-size.ts';
import { LIMITS, SECOND } from '../../shared/limits.ts';
import { KEY_SHAPE } from '../../shared/principal.ts';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';
import { bareKey, baseUrl, type Connection } from './connection.ts';
import { type Exchange, exchangeWith, type Outgoing } from './exchange.ts';
import { notQueued } from './failures.ts';
import { readReply } from './reply.ts';

type Fields = Record<string, unknown>;
type Keyed = {
  [Name in Operation]: Input<Name> extends Record<string, never>
    ? never
    : 'idempotencyKey' extends keyof Input<Name>
      ? Name
      : never;
}[Operation];

/** The writes that the outbox applies once per Idempotency-Key, however often they arrive. */
// biome-ignore format: a table
const KEYED: Record<Keyed, true> = {
  propose: true, proposeToolCall: true, revise: true, claim: true, result: true, cancel: true, compose: true,
  amend: true, decideSeveral: true, editSeveral: true, decide: true, edit: true, revoke: true, retry: true,
  resolve: true,
};

const A_KEY = new RegExp(KEY_SHAPE, 'g');

const changesNothing = (operation: Operation) =>
  ROUTES[operation].method === 'GET' || ['check', 'preview', 'previewDraft', 'previewRule'].includes(operation);

/** The outbox's operations over HTTP. Every failure is an OutboxError that says whether the request may have applied. */
export function httpApi(
  { url, key: givenKey, timeoutMs = 20 * SECOND, retryMs = 5 * SECOND }: Connection,
  parse: (json: string) => unknown = parseJson,
): OutboxApi {
  const base = baseUrl(url);
  const key = bareKey(givenKey);
  const root = base.pathname.slice(0, -1) + API_PREFIX;
  let opening: Promise<Exchange> | undefined;

  async function call(operation: Operation, input: Fields = {}, signal?: AbortSignal) {
    const outgoing: Outgoing = {
      ...encode(operation, withClaimToken(operation, input), root, key),
      timeoutMs: timeoutMs + Math.min(Number(input.wait) || 0, LIMITS.waitSeconds) * SECOND,
      // The same bytes make the same file, but a stream can be read only once.
      repeatable: changesNothing(operation) || operation in KEYED || input.content instanceof Uint8Array,
      signal,
    };
    opening ??= exchangeWith(base);
    const exchange = await opening;

    let doubt: { cause: string; until: number } | undefined;
    for (let pauseMs = 25; ; pauseMs *= 2) {
      const reading = readReply(operation, await exchange(outgoing), parse);
      if (reading.kind === 'answer') return reading.answer;
      // After a lost reply, a refusal that comes before the key is looked up says nothing about the first try.
      if (reading.kind === 'refusal' && !(doubt && [401, 503].includes(ERROR_STATUS[reading.code])))
        throw new OutboxError(reading.code, reading.message.replace(A_KEY, '<key>'));
      if (reading.kind === 'unknown') doubt ??= { cause: reading.cause, until: Date.now() + retryMs };
      if (!doubt || changesNothing(operation)) signal?.throwIfAborted();
      if (reading.kind === 'absent' && (!doubt || changesNothing(operation)))
        throw notActive(operation, base, reading.cause);

      const giveUp = !outgoing.repeatable || signal?.aborted || (reading.kind === 'unknown' && !reading.retryable);
      if (doubt && (giveUp || Date.now() + pauseMs > doubt.until)) throw unanswered(operation, base, doubt.cause);
      await sleep(pauseMs);
    }
  }

  const operations = (Object.keys(ROUTES) as Operation[]).map((operation) => [
    operation,
    (input?: Fields, signal?: AbortSignal) => call(operation, input, signal),
  ]);
  return Object.fromEntries(operations);
}

/** The token lives only as long as this call and its retries, so a rerun of the program is never granted the claim. */
function withClaimToken(operation: Operation, input: Fields): Fields {
  return operation === 'claim' || input.claim ? { ...input, claimToken: input.claimToken ?? randomUUID() } : input;
}

function encode(operation: Operation, { id, ...fields }: Fields, root: string, key: string) {
  const { method, path: route } = ROUTES[operation];
  const path = root + route.replace(':id', () => pathSegment(id));
  const headers: Outgoing['headers'] = { authorization: `Bearer ${key}` };
  if (method === 'GET') return { method, path: path + queryOf(fields), headers, body: undefined };
  if (operation === 'upload') {
    headers['content-type'] = 'application/octet-stream';
    const { content, ...query } = fields;
    return { method, path: path + queryOf(query), headers, body: bytesOf(content) };
  }

  const idempotencyKey = operation in KEYED && String(fields.idempotencyKey ?? randomUUID());
  // A key that a header would not carry unchanged stays in the body, where the outbox also looks.
  if (idempotencyKey && /^[!-~]+$/.test(idempotencyKey)) {
    headers['idempotency-key'] = idempotencyKey;
    fields.idempotencyKey = undefined;
  }
  const body = stringifyJson(fields);
  // The outbox would hang up in mid-upload, which reads as a lost reply.
  if (Buffer.byteLength(body) > LIMITS.requestBytes) {
    const limit = `${LIMITS.requestBytes} bytes (1 MiB), and its text ${LIMITS.textBytes}`;
    throw notQueued(`A request may be at most ${limit}`, 'TOO_LARGE');
  }
  return { method, path, headers: { ...headers, 'content-type': 'application/json' }, body };
}

function queryOf(fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
  return query.size > 0 ? `?${query}` : '';
}

function bytesOf(content: unknown): Input<'upload'>['content'] {
  if (content instanceof Uint8Array) checkFileSize(content.length);
  else if (!(Symbol.asyncIterator in Object(content)))
    throw new OutboxError('INVALID_INPUT', 'content: must be bytes, or a stream of them.');
  return content as Input<'upload'>['content'];
}

/** An empty id, or one of dots, would name another route. */
function pathSegment(id: unknown): string {
  if (typeof id === 'string' && /[^.]/.test(id) && id.length <= LIMITS.nameLength)
    return encodeURIComponent(id.toWellFormed());
  throw new OutboxError('INVALID_INPUT', 'An outbox item id is required.');
}

function notActive(operation: Operation, base: URL, cause: string): OutboxError {
  const fix = certificateFix(cause) ?? 'start it with `ethos gateway start`, or correct ETHOS_URL';
  const advice = `Nothing was queued or sent. No outbox answers at ${base.origin} (${cause}): ${fix}.`;
  return operation === 'propose' ? gatewayNotActive(advice) : gatewayNotActive(advice, 'this request');
}

function unanswered(operation: Operation, base: URL, cause: string): OutboxError {
  const fault = `The outbox at ${base.origin} gave no usable answer (${cause})`;
  if (changesNothing(operation)) return new OutboxError('UNAVAILABLE', `${fault}. Nothing was changed.`);
  if (operation === 'upload') return new OutboxError('UNAVAILABLE', `${fault}. Nothing was queued; upload it again.`);
  const advice =
    operation === 'propose'
      ? 'The message may be queued or sent, so do not send it again before you have looked for it in the outbox.'
      : 'Look in the outbox before you repeat it.';
  return new OutboxError('UNCERTAIN', `${fault}, so the request may have applied. ${advice}`);
}

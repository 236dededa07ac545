// What an exchange proves. Only the outbox's own answer is a success, and only a request that cannot have applied is
// reported as not sent.

import { readErrorBody } from '../../shared/api/error-body.ts';
import type { Operation } from '../../shared/api/routes.ts';
import type { Output } from '../../shared/api/schemas.ts';
import type { ErrorCode } from '../../shared/errors.ts';
import type { Exchanged } from './exchange.ts';

/** A field that every answer to the operation has, so that some other server's 200 is not taken for one. */
// biome-ignore format: a table
const ANSWER_FIELDS: { [Name in Operation]: keyof Output<Name> } = {
  propose: 'item', check: 'action', proposeToolCall: 'claimed', revise: 'item', claim: 'item', result: 'item',
  list: 'items', show: 'item', history: 'revisions', deciders: 'names', previewDraft: 'previews', status: 'hosts',
  activity: 'hours', preview: 'parts', audit: 'rows', auditChain: 'records', upload: 'file', download: 'content',
  destinations: 'destinations', compose: 'item', amend: 'item', decideSeveral: 'items', editSeveral: 'items',
  cancel: 'item', events: 'events', incident: 'record', rejectAll: 'rejected', decide: 'item', edit: 'item',
  revoke: 'item', retry: 'item', resolve: 'item', pause: 'pauses', resume: 'pauses', trust: 'scopes',
  revokeTrust: 'revoked', gates: 'gates', setGate: 'gated', registerTools: 'registered', rules: 'rules',
  addRule: 'rule', removeRule: 'removed', previewRule: 'calls', intakes: 'intakes', createIntake: 'path',
  revokeIntake: 'revoked', people: 'people', setPerson: 'name', removePerson: 'removed', keys: 'keys', createKey: 'key',
  revokeKey: 'revoked', whoami: 'role',
};

export type Reading =
  | { kind: 'answer'; answer: unknown }
  | { kind: 'refusal'; code: ErrorCode; message: string }
  /** The request did not reach an outbox. */
  | { kind: 'absent'; cause: string }
  /** It may have. `retryable`: asking again may settle it. */
  | { kind: 'unknown'; cause: string; retryable: boolean };

export function fieldsOf(text: string, parse: (json: string) => unknown): Record<string, unknown> {
  try {
    return Object(parse(text));
  } catch {
    return {};
  }
}

export function readReply(operation: Operation, exchanged: Exchanged, parse: (json: string) => unknown): Reading {
  if (exchanged.kind === 'unsent') return { kind: 'absent', cause: exchanged.cause };
  if (exchanged.kind === 'file')
    return { kind: 'answer', answer: { file: exchanged.file, content: exchanged.content } };
  if (exchanged.kind === 'lost') return { kind: 'unknown', cause: exchanged.cause, retryable: true };

  const { status } = exchanged;
  const answer = fieldsOf(exchanged.text, parse);
  if (status >= 200 && status < 300 && ANSWER_FIELDS[operation] in answer) return { kind: 'answer', answer };
  const refusal = readErrorBody(status, answer);
  if (refusal?.code === 'UNCERTAIN')
    return {
      kind: 'unknown',
      cause: 'its store did not confirm the request, or it hit an error that is in its log',
      retryable: true,
    };
  if (refusal) return { kind: 'refusal', code: refusal.code, message: refusal.message };

  if (status >= 300 && status < 400)
    return { kind: 'absent', cause: `HTTP ${status}, a redirect, which is not followed` };
  const cause = `HTTP ${status} with a reply that is not the outbox's`;
  // A proxy that answers 5xx may have passed the request on first.
  return status >= 400 && status < 500
    ? { kind: 'absent', cause }
    : { kind: 'unknown', cause, retryable: status >= 500 };
}

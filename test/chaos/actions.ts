// A person's requests about one draft. Each goes into the draft's record, with its answer.
import { textOf } from './texts.ts';

const REQUESTS = {
  approve: ['decide', { decision: 'approve' }],
  reject: ['decide', { decision: 'reject' }],
  hold: ['decide', { decision: 'hold', reason: 'waiting for the figures' }],
  edit: ['edit', {}],
  revoke: ['revoke', {}],
  retry: ['retry', {}],
  delivered: ['resolve', { outcome: 'delivered', revision: undefined }],
  resend: ['resolve', { outcome: 'resend', revision: undefined }],
  abandon: ['resolve', { outcome: 'abandon', revision: undefined }],
};

/** A person acts on the draft. Returns a function that sends the very same request again. */
export async function act(person, draft, action, fields, options) {
  const [operation, terms] = REQUESTS[action];
  const wording = action === 'edit' ? ++draft.wordings : undefined;
  const body = wording && { body: textOf(draft.number, wording, draft.words) };
  const input = { id: draft.id, idempotencyKey: `${draft.number}-${++draft.requests}`, ...fields, ...terms, ...body };
  const { answer, ...asked } = await person.ask(operation, input, options);
  for (const field of answer ? ['revision', 'round'] : []) draft[field] = Math.max(draft[field], answer.item[field]);
  const record = { action, revision: fields.revision, wording, ...asked };
  draft.actions.push(record);
  // A repeat of an acknowledged request must change nothing, so it has no record.
  return () => answer && person.ask(operation, input);
}

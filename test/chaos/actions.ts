// A person's requests about one draft. Each goes into the draft's record, with its answer.
import { setTimeout as sleep } from 'node:timers/promises';
import { bodyOf } from './proposals.ts';

const OUTCOME_PATIENCE_MS = 6000;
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

function record(draft, item, action) {
  for (const field of item ? ['revision', 'round'] : []) draft[field] = Math.max(draft[field], item[field]);
  draft.actions.push(action);
}

/** One request for all of a group's members, each at the revision that the first of them has. */
export async function actOnSeveral({ person, history }, members, action, options) {
  const [first] = members;
  const { number, revision } = first;
  const name = `${first.id}-${++first.requests}`;
  const wording = action === 'edit' ? Math.max(...members.map(({ wordings }) => wordings)) + 1 : undefined;
  for (const member of wording ? members : []) member.wordings = wording;
  const terms = wording ? { body: bodyOf(first, wording) } : { decision: action, reason: `decision ${name}` };
  const input = { items: members.map(({ id }) => ({ id, revision })), idempotencyKey: name, ...terms };
  const { answer, ...asked } = await person.ask(wording ? 'editSeveral' : 'decideSeveral', input, options);
  for (const [nth, member] of members.entries())
    record(member, answer?.items[nth], { action, revision, wording, ...asked });
  if (!wording)
    history.groupDecisions.push({ number, reason: terms.reason, size: members.length, result: asked.result });
}

/** A person acts on the draft. Returns a function that sends the very same request again. */
export async function act(person, draft, action, fields, options) {
  const [operation, terms] = REQUESTS[action];
  const wording = action === 'edit' ? ++draft.wordings : undefined;
  const body = wording && { body: bodyOf(draft, wording) };
  const input = { id: draft.id, idempotencyKey: `${draft.id}-${++draft.requests}`, ...fields, ...terms, ...body };
  const { answer, ...asked } = await person.ask(operation, input, options);
  record(draft, answer?.item, { action, revision: fields.revision, late: fields.late, wording, ...asked });
  // A repeat of an acknowledged request must change nothing, so it has no record.
  return () => answer && person.ask(operation, input);
}

export const itemOf = async ({ person }, { id }) => (await person.ask('show', { id })).answer?.item;

export const stateOf = async (fleet, draft) => (await itemOf(fleet, draft))?.state;

/** Its state, once it is no longer on its way or the wait is over. */
export async function outcomeOf(fleet, draft) {
  for (const patience = Date.now() + OUTCOME_PATIENCE_MS; ; await sleep(300)) {
    const state = await stateOf(fleet, draft);
    if (!['approved', 'sending', 'unconfirmed'].includes(state) || Date.now() > patience) return state;
  }
}

export async function rejectIfWaiting(fleet, draft) {
  if ((await stateOf(fleet, draft)) === 'awaiting_approval')
    await act(fleet.person, draft, 'reject', { revision: draft.revision });
}

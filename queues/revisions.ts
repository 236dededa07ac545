// A person's edit, and an agent's answer to a request for changes. Each writes the item's next revision.
import type { Input } from '../shared/api/schemas.ts';
import { OutboxError } from '../shared/errors.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import type { Item } from '../shared/model/item.ts';
import { previewOf } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { NOT_CARRIED } from '../shared/model/warning.ts';
import { isPerson } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { editedCall } from './call-arguments.ts';
import { present, readRevision, readVisibleItem, readVisibleItems } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import {
  checkSendAt,
  fieldsFor,
  type Render,
  revisionOf,
  type SourceFields,
  sharedRender,
  sourceOf,
} from './sources.ts';
import { type Seen, seen, takeDecision } from './transition.ts';

async function nextRevision(
  request: Request,
  verb: string,
  item: StoredItem,
  fields: SourceFields & { arguments?: unknown },
  render: Render = sharedRender(),
) {
  const { personality, action } = item;
  const { source, context } = await readRevision(request.store, item);
  const author = isPerson(request.principal) ? request.principal.name : undefined;
  if (action.kind === 'tool') {
    if (verb !== 'edit')
      throw new OutboxError('CONFLICT', `cannot ${verb} a tool call (${item.id}): cancel it, and make another`);
    const { revision, content } = editedCall(item, source.text, fields);
    return { revision: { ...revision, author }, content };
  }
  if (fields.arguments !== undefined)
    throw new OutboxError('INVALID_INPUT', `arguments: ${item.id} is a message. Give its "body".`);
  const poster = { personality, action };
  await checkSendAt(request, fields.sendAt, item.deadline);
  const next = await sourceOf(request, poster, fields, source);
  const { revision, content } = action.amends
    ? await (await import('./amendments.ts')).revisedCorrection(request, poster, action.amends, next)
    : await revisionOf(poster, next, render);
  // What an intake could not carry is missing from every later revision too.
  const lasting = item.content.warnings?.filter(({ code }) => code === NOT_CARRIED) ?? [];
  if (lasting.length > 0) content.warnings = [...lasting, ...(content.warnings ?? [])];
  return { revision: { ...revision, context, author }, content };
}

async function addRevisions(
  request: Request,
  verb: 'edit' | 'revise',
  viewed: Seen[],
  input: Omit<Input<'edit'>, keyof Seen>,
) {
  const items = await readVisibleItems(request, viewed);
  const platforms = items.map((item) => envelopeOf(item).platform);
  const render = sharedRender();
  const next = await Promise.all(
    items.map((item, index) => nextRevision(request, verb, item, fieldsFor(input, platforms, index), render)),
  );
  const decisions = viewed.map((one, index) => ({ ...seen(one), content: next[index]?.content }));
  const revisions = next.map(({ revision }) => revision);
  const answer = await takeDecision(request, verb, decisions, { idempotencyKey: input.idempotencyKey, revisions });
  return answer.items.map((item) => present(item, request.principal)) as [Item, ...Item[]];
}

export const edit: Handler<'edit'> = async (request, input) => ({
  item: (await addRevisions(request, 'edit', [input], input))[0],
});

export const editSeveral: Handler<'editSeveral'> = async (request, input) => ({
  items: await addRevisions(request, 'edit', input.items, input),
});

export const revise: Handler<'revise'> = async (request, input) => {
  const [item] = await addRevisions(request, 'revise', [input], input);
  return { item, message: sentenceFor(item) };
};

export const preview: Handler<'preview'> = async (request, input) => {
  const { revision, content } = await nextRevision(request, 'edit', await readVisibleItem(request, input.id), input);
  return { parts: previewOf(revision), warnings: content.warnings ?? [] };
};

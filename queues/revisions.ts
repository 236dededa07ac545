// A person's edit, and an agent's answer to a request for changes. Each writes the item's next revision.
import type { Input } from '../shared/api/schemas.ts';
import { OutboxError } from '../shared/errors.ts';
import { previewOf } from '../shared/model/revision.ts';
import { isPerson } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { present, readRevision, readVisibleItem } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import { revisionOf, sourceOf } from './sources.ts';
import { seen, transition } from './transition.ts';

async function nextRevision(request: Request, verb: string, input: Input<'preview'>) {
  const item = await readVisibleItem(request, input.id);
  const { personality, action } = item;
  if (action.kind === 'tool') {
    throw new OutboxError('CONFLICT', `cannot ${verb} a tool call (${item.id}): approve or reject it as it is`);
  }
  const poster = { personality, action };
  const { source, context } = await readRevision(request.store, item);
  const { revision, content } = await revisionOf(poster, await sourceOf(request, poster, input, source));
  return { revision: { ...revision, context }, content };
}

async function addRevision(request: Request, verb: 'edit' | 'revise', input: Input<'edit'>) {
  const { principal } = request;
  const { revision, content } = await nextRevision(request, verb, input);
  const authored = { ...revision, author: isPerson(principal) ? principal.name : undefined };
  return present(await transition(request, verb, seen(input), { content }, { revision: authored }), principal);
}

export const edit: Handler<'edit'> = async (request, input) => ({ item: await addRevision(request, 'edit', input) });

export const revise: Handler<'revise'> = async (request, input) => {
  const item = await addRevision(request, 'revise', input);
  return { item, message: sentenceFor(item) };
};

export const preview: Handler<'preview'> = async (request, input) => {
  const { revision, content } = await nextRevision(request, 'edit', input);
  return { parts: previewOf(revision), warnings: content.warnings ?? [] };
};

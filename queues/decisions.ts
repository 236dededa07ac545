import type { Input } from '../shared/api/schemas.ts';
import { contentHash } from '../shared/content-hash.ts';
import { checkText } from '../shared/draft.ts';
import { OutboxError } from '../shared/errors.ts';
import { WAITING_STATES } from '../shared/life-cycle.ts';
import { isPerson, visiblePersonalities } from '../shared/principal.ts';
import { routeVersion } from '../shared/route-version.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { offersTrust } from '../shared/trust.ts';
import { encodeRevision, present, readVisibleItem, type StoredItem } from './items.ts';
import { allItems } from './listing.ts';
import type { Handler, Request } from './outbox.ts';
import { repeatKeyOf } from './target-key.ts';
import { type Seen, transition, transitionAll } from './transition.ts';

/** A caller that names no revision means the first, so it fails on anything edited. */
function seen(input: Seen): Seen {
  return { ...input, revision: input.revision ?? 1 };
}

function approvalTerms({ config }: Request, item: StoredItem) {
  return { routeVersion: routeVersion(config.current(), item) };
}

function trustTerms({ config }: Request, item: StoredItem, always: boolean | undefined) {
  const policy = config.current().personalities.get(item.personalityId)?.policy;
  if (offersTrust(config.current(), item)) return { always, promoteAfter: policy?.autoPromoteAfter };
  if (!always) return {};
  const why =
    item.kind === 'tool_call'
      ? 'A tool call has no recipient to trust; an admin can ungate the tool instead.'
      : `The trust ladder is off for "${item.personalityId}": set outbound_policy.trust_ladder: true in its config.yaml.`;
  throw new OutboxError('INVALID_INPUT', `${why} Nothing was approved.`);
}

function termsOf(request: Request, item: StoredItem, { decision, owner, always, ...input }: Input<'decide'>): object {
  const reason = input.reason?.trim() || undefined;
  if (decision === 'approve') return { reason, ...approvalTerms(request, item), ...trustTerms(request, item, always) };
  if (always) throw new OutboxError('INVALID_INPUT', '"always" goes only with the decision "approve".');
  if (decision === 'reject') return { reason: reason ?? 'rejected with no reason given' };
  if (!reason) {
    const need = decision === 'hold' ? 'what it waits for' : 'what the agent should change';
    throw new OutboxError('INVALID_INPUT', `${decision} needs a reason that says ${need}.`);
  }
  return { reason, owner: owner ?? request.principal.name };
}

export const decide: Handler<'decide'> = async (request, input) => {
  const terms = termsOf(request, await readVisibleItem(request, input.id), input);
  return { item: present(await transition(request, input.decision, seen(input), terms), request.principal) };
};

export const rejectAll: Handler<'rejectAll'> = async (request, { personality, reason, before }) => {
  const query = { states: WAITING_STATES, personalities: visiblePersonalities(request.principal, personality) };
  const terms = { reason: reason?.trim() || `rejected with all that ${personality} had waiting` };
  let rejected = 0;
  for await (const items of allItems(request.store, query)) {
    const seen = items.filter(({ createdAt }) => createdAt <= (before ?? createdAt));
    rejected += await transitionAll(request, 'reject', seen, terms);
  }
  return { rejected };
};

async function addRevision(request: Request, verb: 'edit' | 'revise', input: Input<'edit'>) {
  const item = await readVisibleItem(request, input.id);
  const { platform } = item;
  if (platform === 'tool')
    throw new OutboxError('CONFLICT', `cannot ${verb} a tool call (${item.id}): approve or reject it as it is`);
  const terms = {
    ...checkText(input.body, { ...item, platform }),
    newHash: contentHash(item, input.body),
    repeatKey: repeatKeyOf(item, input.body),
  };
  const author = isPerson(request.principal) ? request.principal.name : 'agent';
  const revision = encodeRevision(author, terms.newHash, input.body);
  return present(await transition(request, verb, seen(input), terms, { revision }), request.principal);
}

export const edit: Handler<'edit'> = async (request, input) => ({ item: await addRevision(request, 'edit', input) });

export const revise: Handler<'revise'> = async (request, input) => {
  const item = await addRevision(request, 'revise', input);
  return { item, message: sentenceFor(item) };
};

async function act(request: Request, verb: string, what: Seen, script = verb) {
  const terms = approvalTerms(request, await readVisibleItem(request, what.id));
  return { item: present(await transition(request, verb, what, terms, { script }), request.principal) };
}

export const revoke: Handler<'revoke'> = (request, input) => act(request, 'revoke', seen(input));

export const retry: Handler<'retry'> = (request, input) => act(request, 'retry', seen(input));

export const resolve: Handler<'resolve'> = (request, { outcome, ...input }) =>
  act(request, outcome === 'delivered' ? 'resolve' : outcome, input, outcome);
